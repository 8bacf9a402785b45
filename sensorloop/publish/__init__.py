"""All that writes to GitHub. It trusts no artifact and runs none of the repository's code."""
