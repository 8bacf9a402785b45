"""The agent drafts, then the critic judges: the day's one change, or the answer to a mention."""
