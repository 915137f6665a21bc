"""The full graph of a snapshot in SQLite, made from that of a similar snapshot by resolving only what may differ."""
