rules:
  unpinned-uses:
    config:
      policies:
        # The examples name reviewbot by a tag, since a file cannot hold the hash of its own commit.
        OWNER/reviewbot: ref-pin
        "*": hash-pin
