"""What else changed with a metric, and the counts that tell rival causes apart. It does no I/O."""
