"""The fake's state and tokens, and the variables of a job."""

import base64
from collections import defaultdict

from reviewbot.hosts.gitlab.client import Client
from reviewbot.hosts.gitlab.code_host import GitLabMergeRequest
from reviewbot.hosts.gitlab.variables import Pipeline
from tests.support.fake_github import READ_ONLY, WRITE, FakeGitHub, Refusal
from tests.support.fake_gitlab import api

_PREFIX = "/code"


class FakeGitLab(FakeGitHub):
    bot = "project_bot"

    def __init__(self, folder):
        super().__init__(folder)
        self._routes = [api.routes]
        self.server_url += _PREFIX
        self.api_url = f"{self.server_url}/api/v4"
        self.threads_must_be_resolved = False
        self.creations_a_minute = 60
        self.drafts = []
        self.unready_reads = 0
        """How many more answers lack `diff_refs`."""
        self.drops = 0
        """How many more drafts vanish as they are published."""
        self.user_ids = defaultdict(self.next_id)

    def __exit__(self, kind, *exception):
        self._server.shutdown()
        self._server.server_close()
        assert kind or self.violations == []

    def serve_tls(self, context):
        self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.server_url, self.api_url = (url.replace("http:", "https:") for url in (self.server_url, self.api_url))

    def issue_token(self, permissions=WRITE, *, login=bot, **options):
        return super().issue_token(permissions, login=login, **options)

    def variables(self, pull):
        """Those of an ordinary merge request pipeline, with an access token."""
        project = pull.repository
        return {
            "CI_SERVER_URL": self.server_url,
            "CI_API_V4_URL": self.api_url,
            "CI_PROJECT_DIR": str(self.folder.parent / "builds"),
            "CI_PROJECT_ID": str(project.id),
            "CI_COMMIT_SHA": pull.head,
            "CI_JOB_TOKEN": self.issue_token(READ_ONLY, login=api.JOB).value,
            "CI_MERGE_REQUEST_IID": str(pull.number),
            "CI_MERGE_REQUEST_PROJECT_ID": str(project.id),
            "CI_MERGE_REQUEST_PROJECT_PATH": project.name,
            "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": pull.base,
            "CI_MERGE_REQUEST_DIFF_BASE_SHA": api.diff_refs(pull)["base_sha"],
            "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": "",
            "CI_MERGE_REQUEST_TITLE": "Draft: " * pull.draft + "Change",
            "CI_MERGE_REQUEST_LABELS": ",".join(pull.labels),
            "GITLAB_TOKEN": self.issue_token().value,
        }

    def authenticate(self, request):
        """A job token is taken only as such: under its own header, or by git as `gitlab-ci-token`."""
        credential, as_job = request.headers.get("PRIVATE-TOKEN"), False
        if "JOB-TOKEN" in request.headers:
            credential, as_job = request.headers["JOB-TOKEN"], True
        elif ".git/" in request.path:
            user, _, credential = base64.b64decode(request.headers.get("Authorization", "")[6:]).decode().partition(":")
            as_job = user == api.JOB
        token = self.tokens.get(credential)
        if not token or token.expires_at <= self.now() or as_job != (token.login == api.JOB):
            raise Refusal(401, "401 Unauthorized")
        return token

    def _answer(self, request):
        request.path = request.path.removeprefix(_PREFIX) if request.path.startswith(_PREFIX) else "/unknown"
        return super()._answer(request)

    def _spend(self, request):
        if request.method == "POST" and request.path.endswith("notes"):
            token, now = request.token, self.now()
            token.creations = [moment for moment in token.creations if moment > now - 60]
            if len(token.creations) >= self.creations_a_minute:
                raise Refusal(429, "Retry later", headers={"Retry-After": "60"})
            token.creations.append(now)


def connect(pull, **variables):
    """The product's view of a merge request, as a new job would have it."""
    return GitLabMergeRequest(Client(Pipeline.from_environment(pull.repository.github.variables(pull) | variables)))
