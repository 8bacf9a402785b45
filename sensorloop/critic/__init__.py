"""Judges a proposal in a fresh context. It cannot edit, and in doubt it says no."""
