"""One file for each thing that a rule can do. Any subclass of `Rule` here with a `do` key is found by itself."""
