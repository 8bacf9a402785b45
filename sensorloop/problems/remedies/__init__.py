"""Ready changes, each with its effect replayed on the last four weeks. One file a remedy, and no I/O."""
