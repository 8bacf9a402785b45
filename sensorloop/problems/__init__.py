"""What got worse or is steadily bad, why, and the ready changes for it. It does no I/O."""
