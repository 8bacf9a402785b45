"""One file for each rival cause."""
