"""Routes for check runs."""

from tests.support.fake_github.markup import live_text
from tests.support.fake_github.web import Refusal, Response, Routes, page

routes = Routes()


@routes("POST", "/repos/{repo}/check-runs", needs="checks:write")
def create_check_run(request):
    sent = request.json
    if not request.token.login.endswith("[bot]"):
        raise Refusal(403, "You must authenticate via a GitHub App.")
    if not sent.get("name") or not request.repository.has_commit(sent.get("head_sha", "")):
        raise Refusal(422, "No commit found for SHA")
    run = {
        "id": request.github.next_id(),
        "app": {"slug": request.token.login.removesuffix("[bot]")},
        "status": "queued",
        "conclusion": None,
        "external_id": None,
        "output": {"annotations_count": 0},
        "annotations": [],
    }
    _apply(request, run)
    request.repository.check_runs.append(run)
    return Response(_shown(run), 201)


@routes("PATCH", "/repos/{repo}/check-runs/{id}", needs="checks:write")
def update_check_run(request, id):
    run = next((run for run in request.repository.check_runs if run["id"] == id), None)
    if run is None:
        raise Refusal(404, "Not Found")
    if f"{run['app']['slug']}[bot]" != request.token.login:
        raise Refusal(403, "Invalid app_id")
    if request.token.login == "github-actions[bot]" and request.json.keys() & {"status", "conclusion"}:
        raise Refusal(403, "Check run status and conclusions can only be updated internally by GitHub Actions.")
    _apply(request, run)
    return _shown(run)


@routes("GET", "/repos/{repo}/commits/{sha}/check-runs", needs="checks:read")
def list_check_runs(request, sha):
    name = request.query.get("check_name")
    runs = [run for run in request.repository.check_runs if run["head_sha"] == sha and name in (None, run["name"])]
    if request.query.get("filter") != "all":
        runs = list({run["name"]: run for run in runs}.values())
    return page(request, [_shown(run) for run in reversed(runs)], "check_runs")


def _apply(request, run):
    sent = request.json
    output = sent.pop("output", {})
    annotations = output.pop("annotations", [])
    faults = {
        "A completed run needs a conclusion": sent.get("status") == "completed" and not sent.get("conclusion"),
        "An output needs a title and a summary": output and not (output.get("title") and output.get("summary")),
        "No more than 50 annotations are allowed": len(annotations) > 50,
        "Only 65535 characters are allowed": any(len(text.encode()) > 65_535 for text in output.values()),
        "Columns need one line, and an end that is not before the start": any(
            note["start_line"] != note["end_line"] or not 0 < note["start_column"] <= note["end_column"]
            for note in annotations
            if "start_column" in note
        ),
        "An annotation is too long": any(
            len(note.get("title", "")) > 255 or len(note["message"].encode()) > 64_000 for note in annotations
        ),
    }
    if errors := [text for text, holds in faults.items() if holds]:
        raise Refusal(422, "Validation Failed", errors)
    request.github.violations += live_text(output.get("summary", ""), request.github.server_url)
    run |= sent | ({"status": "completed"} if sent.get("conclusion") else {})
    run["annotations"] += annotations
    run["output"] |= output | {"annotations_count": len(run["annotations"])}


def _shown(run):
    return {name: value for name, value in run.items() if name != "annotations"}
