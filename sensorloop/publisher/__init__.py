"""Job 2. It holds the write token, so it trusts nothing in the proposal and runs none of the repository's code."""
