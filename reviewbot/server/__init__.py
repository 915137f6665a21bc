"""The self-hosted GitHub App: a webhook that stores jobs, and workers that run each review in a child process."""
