"""Stand-ins for GitHub and the Messages API. They speak real HTTP on loopback."""
