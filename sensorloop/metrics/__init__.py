"""Runs the metric scripts, built in or a repository's own, and records their values."""
