"""What the loop tried and how it turned out. It does no I/O."""
