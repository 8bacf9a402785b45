rules:
  unpinned-uses:
    config:
      policies:
        # The examples name sensorloop by its major tag. Everything else is pinned by commit.
        "OWNER/sensorloop/*": ref-pin
        "*": hash-pin
  self-repository:
    disable: true # actionlint rejects `uses: $/`
