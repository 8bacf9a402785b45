"""Explains a trend and drafts one change. It reads through tools, and has no shell, network or working copy."""
