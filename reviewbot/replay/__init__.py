"""Try reviewbot on a repository's own history, before switching it on."""
