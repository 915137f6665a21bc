"""A strict GitHub on loopback: REST, GraphQL and git over HTTP, backed by real repositories.

    with FakeGitHub(tmp_path) as github:
        shop = github.create_repository("acme/shop", {"pay.py": "def charge(card): ..."})
        pull = shop.open_pull({"pay.py": "def charge(card, currency): ..."})
        token = github.issue_token()
        ...  # run the product with github.environment() and token.value
        assert len(pull.review_comments) == 1

Leaving the block fails the test if a body held a live mention, or a request broke GitHub's API description.
To add routes from another file, fill a `Routes()` and pass it to `github.add_routes`; they are tried first.
"""

from tests.support.fake_github.hub import READ_ONLY, WRITE, FakeGitHub, Token
from tests.support.fake_github.web import Refusal, Request, Response, Routes

__all__ = ["READ_ONLY", "WRITE", "FakeGitHub", "Refusal", "Request", "Response", "Routes", "Token"]
