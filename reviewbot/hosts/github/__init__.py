"""GitHub: its `CodeHost`, its API client, the Action, and what the App needs."""
