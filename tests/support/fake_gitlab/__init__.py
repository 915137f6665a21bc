"""A strict GitLab on loopback, under a path prefix, which enforces the rules for positions, drafts and paging.

It has the fake GitHub's repositories, faults and comment records, so one test can read what either holds.
Leaving its block fails the test if a body held a reference or a quick action.
"""

from tests.support.fake_gitlab.hub import FakeGitLab, connect

__all__ = ["FakeGitLab", "connect"]
