"""A generated repository, for the demo, the tests and the benchmark."""
