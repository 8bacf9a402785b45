"""What a series says: flags, evidence, drift and the re-read. Pure functions that take the date as an argument."""
