"""What happened in a repository: plain data and pure functions, which take the date as an argument."""
