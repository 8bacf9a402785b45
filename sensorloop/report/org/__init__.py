"""Many repositories: which ones run sensorloop, their state, and what it adds up to."""
