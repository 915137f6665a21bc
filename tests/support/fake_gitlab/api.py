"""Routes for merge requests, diffs, discussions, notes and drafts."""

import re
from urllib.parse import urlencode

from tests.support.fake_github.markup import MARKDOWN, live_text
from tests.support.fake_github.web import Refusal, Response, Routes

routes = Routes()

JOB = "gitlab-ci-token"
_MR = "/projects/{project}/merge_requests/{number}"
_REFERENCE = re.compile(r"[!&$]\d|[~%][\w\"]")


def diff_refs(pull):
    tip = pull.repository.tip(pull.base)
    return {"base_sha": pull.repository.git("merge-base", tip, pull.head), "start_sha": tip, "head_sha": pull.head}


@routes("GET", "/user")
def current_user(request):
    _refuse_job(request)
    return _user(request, request.token.login)


@routes("GET", "/projects/{project}")
def get_project(request, project):
    _refuse_job(request)
    _project(request, project)
    return {"only_allow_merge_if_all_discussions_are_resolved": request.github.threads_must_be_resolved}


@routes("GET", _MR)
def get_merge_request(request, project, number):
    pull, gitlab = _project(request, project).pulls[number], request.github
    gitlab.unready_reads -= 1
    return {
        "state": "opened" if pull.state == "open" else "closed",
        "target_branch": pull.base,
        "sha": pull.head,
        "draft": pull.draft,
        "labels": pull.labels,
        "diff_refs": diff_refs(pull) if gitlab.unready_reads < 0 else None,
    }


@routes("GET", f"{_MR}/diffs")
def list_diffs(request, **where):
    files = [
        {
            "old_path": _old_path(file),
            "new_path": file["filename"],
            "diff": file.get("patch", "") + "\n" * ("patch" in file),
        }
        for file in _pull(request, **where).files()
    ]
    return _page(request, files)


@routes("GET", f"{_MR}/discussions")
def list_discussions(request, **where):
    pull = _pull(request, **where)
    firsts = [note for note in pull.review_comments + pull.issue_comments if "in_reply_to_id" not in note]
    return _page(request, [_discussion(request, pull, note) for note in sorted(firsts, key=lambda note: note["id"])])


@routes("PUT", f"{_MR}/discussions/{{discussion}}")
def resolve_discussion(request, discussion, **where):
    pull = _pull(request, **where)
    comments, note = _note(request, pull, discussion, int(discussion, 16))
    if comments is pull.issue_comments:
        raise Refusal(403, "403 Forbidden")
    (pull.resolved.add if request.json["resolved"] else pull.resolved.discard)(note["id"])
    note["resolved_by"] = request.token.login if request.json["resolved"] else None
    return _discussion(request, pull, note)


@routes("PUT", f"{_MR}/discussions/{{discussion}}/notes/{{id}}")
def update_note(request, discussion, id, **where):
    _, note = _note(request, _pull(request, **where), discussion, id)
    if request.json.keys() != {"body"}:
        raise Refusal(400, "body, resolved are mutually exclusive")
    note["body"] = _checked(request, request.json["body"])
    return {"id": id}


@routes("DELETE", f"{_MR}/discussions/{{discussion}}/notes/{{id}}")
def delete_note(request, discussion, id, **where):
    comments, note = _note(request, _pull(request, **where), discussion, id)
    if any(other.get("in_reply_to_id") == id for other in comments):
        request.github.violations.append(f"Note {id} was deleted although it has replies")
    comments.remove(note)
    return Response(status=204)


@routes("POST", f"{_MR}/notes")
def create_note(request, **where):
    return Response(_pull(request, **where).say(_checked(request, request.json["body"]), request.token.login), 201)


@routes("GET", f"{_MR}/draft_notes")
def list_drafts(request, **where):
    """This list has no pages."""
    _pull(request, **where)
    return _own_drafts(request)


@routes("POST", f"{_MR}/draft_notes")
def create_draft(request, **where):
    pull, sent = _pull(request, **where), request.json
    if "note" not in sent:
        raise Refusal(400, "note is missing")
    if fault := _misplaced(pull, sent["position"]):
        raise Refusal(400, fault)
    draft = {"id": request.github.next_id(), "note": _checked(request, sent["note"]), "position": sent["position"]}
    request.github.drafts.append(draft | {"author": request.token.login})
    return Response(draft, 201)


@routes("DELETE", f"{_MR}/draft_notes/{{id}}")
def delete_draft(request, id, **where):
    _pull(request, **where)
    if not (found := [draft for draft in _own_drafts(request) if draft["id"] == id]):
        raise Refusal(404, "404 Not found")
    request.github.drafts.remove(found[0])
    return Response(status=204)


@routes("POST", f"{_MR}/draft_notes/bulk_publish")
def publish_drafts(request, **where):
    pull, gitlab, drafts = _pull(request, **where), request.github, _own_drafts(request)
    pull.reviews += [{"id": gitlab.next_id()}] if drafts else []
    for draft in drafts:
        gitlab.drafts.remove(draft)
        gitlab.drops -= 1
        if gitlab.drops < 0:
            at = draft["position"]
            side, line = ("RIGHT", at["new_line"]) if "new_line" in at else ("LEFT", at["old_line"])
            pull.comment_on(at["new_path"], line, draft["note"], draft["author"], side=side, commit=at["head_sha"])
    return Response(status=204)


def _refuse_job(request):
    if request.token.login == JOB:
        raise Refusal(401, "401 Unauthorized")


def _project(request, project):
    names = [name for name, repository in request.github.repositories.items() if str(repository.id) == project]
    return request.github.authorize(request, "".join(names), None)


def _pull(request, project, number):
    _refuse_job(request)
    if request.method != "GET" and not request.token.may("pull_requests:write"):
        raise Refusal(403, "insufficient_scope")
    return _project(request, project).pulls[number]


def _note(request, pull, discussion, id):
    for comments in (pull.review_comments, pull.issue_comments):
        for note in comments:
            if note["id"] == id == int(discussion, 16):
                if note["user"]["login"] != request.token.login:
                    request.github.violations.append(f"A note by {note['user']['login']} was changed")
                return comments, note
    raise Refusal(404, "404 Not found")


def _own_drafts(request):
    return [draft for draft in request.github.drafts if draft["author"] == request.token.login]


def _user(request, login):
    return {"id": request.github.user_ids[login], "username": login}


def _discussion(request, pull, first):
    replies = [note for note in pull.review_comments if note.get("in_reply_to_id") == first["id"]]
    notes = [
        {"id": note["id"], "body": note["body"], "author": _user(request, note["user"]["login"]), "system": False}
        for note in (first, *replies)
    ]
    if "path" in first:
        is_resolved, is_outdated = first["id"] in pull.resolved, first["line"] is None
        notes[0]["resolved"] = is_resolved
        notes[0]["resolved_by"] = _user(request, first.get("resolved_by") or "maintainer") if is_resolved else None
        notes[0]["position"] = {
            "head_sha": first["original_commit_id"] if is_outdated else pull.head,
            "new_path": first["path"],
            "new_line" if first["side"] == "RIGHT" else "old_line": first["line"] or first["original_line"],
        }
        if is_outdated:
            notice = {"id": first["id"] * 2, "body": "changed this line", "author": _user(request, "contributor")}
            notes.append(notice | {"system": True})
    return {"id": f"{first['id']:040x}", "individual_note": "path" not in first, "notes": notes}


def _page(request, items):
    """One page of a list, with no totals, as past 10,000 records."""
    size, number = min(int(request.query.get("per_page", 20)), 100), int(request.query.get("page", 1))
    following = f"{request.github.api_url}{request.path}?{urlencode(request.query | {'page': number + 1})}"
    headers = {"Link": f'<{following}>; rel="next"'} if number * size < len(items) else {}
    return Response(items[(number - 1) * size : number * size], headers=headers)


def _old_path(file):
    return file.get("previous_filename", file["filename"])


def _misplaced(pull, position):
    """An added line has only a new number, a removed one only an old one, and an unchanged one both."""
    refs = diff_refs(pull)
    if position.get("position_type") != "text" or any(position.get(name) != sha for name, sha in refs.items()):
        return "position is incomplete"
    lines = set()
    for file in pull.files():
        if (_old_path(file), file["filename"]) != (position.get("old_path"), position.get("new_path")):
            continue
        for line in file.get("patch", "").split("\n"):
            if header := re.match(r"@@ -(\d+)(?:,\d+)? \+(\d+)", line):
                old, new = int(header[1]), int(header[2])
            elif line.startswith(("+", "-", " ")):
                lines.add((None if line[0] == "+" else old, None if line[0] == "-" else new))
                old, new = old + (line[0] != "+"), new + (line[0] != "-")
    return None if (position.get("old_line"), position.get("new_line")) in lines else "line_code can't be blank"


def _checked(request, body):
    """Record what would be a reference or a quick action. An older GitLab runs one even in some code blocks."""
    if not body.strip():
        raise Refusal(400, "note can't be blank")
    texts = [token.content for block in MARKDOWN.parse(body) for token in block.children or () if token.type == "text"]
    faults = [f"reference: {text}" for text in texts if _REFERENCE.search(text)]
    faults += [f"quick action: {line}" for line in re.findall(r"(?m)^/\w.*", body)]
    request.github.violations += faults + live_text(body.replace("/-/blob/", "/blob/"), request.github.server_url)
    return body.replace("\r", "").rstrip()
