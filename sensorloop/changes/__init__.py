"""A change from its offer to its result, what is on record about it, and the guard that both jobs run."""
