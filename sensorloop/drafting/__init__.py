"""Brings the agent and the critic together, for the day's change or for a mention, and records how that ended."""
