"""One file for each rival cause. Any `Cause` that a file here defines is found by itself."""
