"""One file for each remedy. Any `Remedy` that a file here defines is found by itself."""
