"""What passes between the two jobs, and the guard that both run."""
