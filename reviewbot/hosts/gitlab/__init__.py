"""GitLab: a merge request as a `CodeHost`, and the CI job that reviews one."""
