"""All that writes to GitHub. It holds the write token, so it trusts no artifact and runs none of the repository's code."""
