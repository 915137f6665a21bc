"""Routes that read repositories and pull requests."""

from tests.support.fake_github.diffs import changed_files
from tests.support.fake_github.repositories import user
from tests.support.fake_github.web import Refusal, Routes, page

routes = Routes()


def pull_of(request, number):
    if number not in request.repository.pulls:
        raise Refusal(404, "Not Found")
    return request.repository.pulls[number]


@routes("GET", "/user")
def get_user(request):
    if request.token.login.endswith("[bot]"):
        raise Refusal(403, "Resource not accessible by integration")
    return user(request.token.login)


@routes("GET", "/installation/repositories")
def list_installed(request):
    seen = filter(request.token.sees, request.github.repositories.values())
    return page(request, [repository.json() for repository in seen], "repositories")


@routes("GET", "/repos/{repo}", needs="metadata:read")
def get_repository(request):
    return request.repository.json()


@routes("GET", "/repos/{repo}/collaborators/{login}/permission", needs="metadata:read")
def get_permission(request, login):
    role = request.repository.roles.get(login, "none")
    return {"permission": {"maintain": "write", "triage": "read"}.get(role, role), "role_name": role}


@routes("GET", "/repos/{repo}/pulls", needs="pull_requests:read")
def list_pulls(request):
    state, head = request.query.get("state", "open"), request.query.get("head")
    pulls = [pull.as_read() for pull in request.repository.pulls.values() if state in ("all", pull.state)]
    pulls = [pull for pull in pulls if request.query.get("base") in (None, pull["base"]["ref"])]
    if request.query.get("sort") == "updated":
        pulls.sort(key=lambda pull: pull["updated_at"], reverse=request.query.get("direction") == "desc")
    return page(request, [pull for pull in pulls if head in (None, pull["head"]["label"])])


@routes("GET", "/repos/{repo}/pulls/{number}", needs="pull_requests:read")
def get_pull(request, number):
    pull = pull_of(request, number)
    if "diff" in request.headers.get("Accept", ""):
        raise Refusal(406, "Sorry, the diff exceeded the maximum number of files (300).")
    return pull.as_read()


@routes("GET", "/repos/{repo}/pulls/{number}/files", needs="pull_requests:read")
def list_files(request, number):
    _make_diff(request)
    return page(request, pull_of(request, number).files()[:3_000])


@routes("GET", r"/repos/{repo}/compare/{base*}\.\.\.{head}", needs="contents:read")
def compare(request, base, head):
    _make_diff(request)
    repository = request.repository
    try:
        base, head = (repository.git("rev-parse", "--verify", f"{ref}^{{commit}}") for ref in (base, head))
        merge_base = repository.git("merge-base", base, head)
    except AssertionError:
        raise Refusal(404, "Not Found") from None
    commits = repository.git("rev-list", "--reverse", f"{base}..{head}").split()
    return {
        "base_commit": {"sha": base},
        "merge_base_commit": {"sha": merge_base},
        "commits": [{"sha": sha} for sha in commits[: int(request.query.get("per_page", 250))]],
        "files": changed_files(repository.work.path, merge_base, head)[:300],
    }


def _make_diff(request):
    if request.repository.diffs_time_out:
        error = {"resource": "PullRequest", "field": "diff", "code": "not_available"}
        raise Refusal(422, "Server Error: Sorry, this diff is taking too long to generate.", [error])
