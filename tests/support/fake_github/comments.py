"""Routes for reviews, inline comments and the conversation."""

from tests.support.fake_github.diffs import hunk_numbers
from tests.support.fake_github.markup import live_text, suggestion_in
from tests.support.fake_github.pulls import pull_of
from tests.support.fake_github.repositories import user
from tests.support.fake_github.web import Refusal, Response, Routes, page

routes = Routes()

_COMMENT_KEYS = {"path", "body", "line", "side", "start_line", "start_side"}
_THREAD = "Pull request review thread"


@routes("GET", "/repos/{repo}/pulls/{number}/reviews", needs="pull_requests:read")
def list_reviews(request, number):
    return page(request, pull_of(request, number).reviews)


@routes("POST", "/repos/{repo}/pulls/{number}/reviews", needs="pull_requests:write")
def create_review(request, number):
    pull, sent, login = pull_of(request, number), request.json, request.token.login
    commit, comments = sent.get("commit_id", pull.head), sent.get("comments", [])
    if commit not in pull.heads:
        raise _unprocessable("The commitOID is not part of the pull request")
    if any(review["state"] == "PENDING" and review["user"]["login"] == login for review in pull.reviews):
        raise _unprocessable("User can only have one pending review per pull request")
    if "body" in sent or sent.get("event") == "COMMENT":
        _check_body(request, sent.get("body"))
    for comment in comments:
        if comment.keys() - _COMMENT_KEYS or None in comment.values():
            raise _unprocessable("Field is not defined on DraftPullRequestReviewComment")
        _check_body(request, comment.get("body"))
        if fault := _misplaced(request, pull.files(commit), comment):
            raise _unprocessable(fault)
    state = "COMMENTED" if "event" in sent else "PENDING"
    review = {"id": request.github.next_id(), "user": user(login), "state": state, "commit_id": commit}
    pull.reviews.append(review | {"body": sent.get("body", "")})
    for comment in comments if state != "PENDING" else []:
        _post(pull, comment, login, commit)["pull_request_review_id"] = review["id"]
    return pull.reviews[-1]


@routes("DELETE", "/repos/{repo}/pulls/{number}/reviews/{id}", needs="pull_requests:write")
def delete_pending_review(request, number, id):
    reviews, review = _find([pull_of(request, number).reviews], id)
    if review["state"] != "PENDING":
        raise _unprocessable("Can not delete a non-pending pull request review")
    reviews.remove(review)
    return review


@routes("GET", "/repos/{repo}/pulls/{number}/comments", needs="pull_requests:read")
def list_review_comments(request, number):
    return page(request, pull_of(request, number).review_comments)


@routes("POST", "/repos/{repo}/pulls/{number}/comments", needs="pull_requests:write")
def create_review_comment(request, number):
    pull, sent = pull_of(request, number), request.json
    if "in_reply_to" in sent:
        return _reply(request, pull, sent["in_reply_to"])
    _check_body(request, sent.get("body"))
    if sent.get("commit_id") not in pull.heads or _misplaced(request, pull.files(sent["commit_id"]), sent):
        raise _invalid("pull_request_review_thread.line", "could not be resolved")
    return Response(_post(pull, sent, request.token.login, sent["commit_id"]), 201)


@routes("POST", "/repos/{repo}/pulls/{number}/comments/{id}/replies", needs="pull_requests:write")
def create_reply(request, number, id):
    return _reply(request, pull_of(request, number), id)


@routes("POST", "/repos/{repo}/{kind}/comments/{id}/reactions", needs="pull_requests:write")
def create_reaction(request, kind, id):
    _comment(request, kind, id)
    request.repository.reactions.add((id, request.json["content"]))
    return Response({"content": request.json["content"]}, 201)


@routes("GET", "/repos/{repo}/issues/{number}/comments", needs="pull_requests:read")
def list_issue_comments(request, number):
    return page(request, pull_of(request, number).issue_comments)


@routes("POST", "/repos/{repo}/issues/{number}/comments", needs="pull_requests:write")
def create_issue_comment(request, number):
    _check_body(request, request.json.get("body"))
    if suggestion_in(request.json["body"]) is not None:
        request.github.violations.append("A suggestion works only in a comment on a line")
    return Response(pull_of(request, number).say(request.json["body"], request.token.login), 201)


@routes("PATCH", "/repos/{repo}/{kind}/comments/{id}", needs="pull_requests:write")
def update_comment(request, kind, id):
    _, comment = _own_comment(request, kind, id)
    _check_body(request, request.json.get("body"))
    comment["body"] = request.json["body"].strip()
    return comment


@routes("DELETE", "/repos/{repo}/{kind}/comments/{id}", needs="pull_requests:write")
def delete_comment(request, kind, id):
    comments, comment = _own_comment(request, kind, id)
    if any(other.get("in_reply_to_id") == id for other in comments):
        request.github.violations.append(f"Comment {id} was deleted although it has replies")
    comments.remove(comment)
    return Response(status=204)


def _reply(request, pull, id):
    _check_body(request, request.json.get("body"))
    _, parent = _find([pull.review_comments], id)
    if "in_reply_to_id" in parent:
        raise _invalid("in_reply_to", "is itself a reply")
    return Response(pull.reply(parent, request.json["body"], request.token.login), 201)


def _comment(request, kind, id):
    pulls = request.repository.pulls.values()
    return _find([pull.review_comments if kind == "pulls" else pull.issue_comments for pull in pulls], id)


def _own_comment(request, kind, id):
    """GitHub lets a token with write access change anyone's comment, so only the product can hold back."""
    comments, comment = _comment(request, kind, id)
    if comment["user"]["login"] != request.token.login:
        request.github.violations.append(f"{request.token.login} changed a comment by {comment['user']['login']}")
    return comments, comment


def _find(lists, id):
    for items in lists:
        for item in items:
            if item["id"] == id:
                return items, item
    raise Refusal(404, "Not Found")


def _post(pull, sent, login, commit):
    return pull.comment_on(
        sent["path"], sent["line"], sent["body"], login, side=sent.get("side", "RIGHT"), commit=commit
    )


def _misplaced(request, files, comment):
    old_wording = request.github.old_wording
    file = next((file for file in files if file["filename"] == comment.get("path")), None)
    if file is None:
        return f"{_THREAD} path is invalid" if old_wording else "Path could not be resolved"
    hunks = hunk_numbers(file.get("patch", ""), comment.get("side", "RIGHT"))
    if comment.get("line") not in hunks:
        return f"{_THREAD} line must be part of the diff" if old_wording else "Line could not be resolved"
    if "start_line" in comment and comment["start_line"] >= comment["line"]:
        return f"{_THREAD} start line must precede the end line."
    if "start_line" in comment and hunks.get(comment["start_line"]) != hunks[comment["line"]]:
        return f"{_THREAD} start line must be part of the same hunk as the line."
    return None


def _check_body(request, body):
    if not (body or "").strip():
        raise _unprocessable("Body can't be blank")
    if len(body.encode()) > 65_536:
        raise _unprocessable("Body is too long (maximum is 65536 characters)")
    request.github.violations += live_text(body, request.github.server_url)


def _unprocessable(text):
    return Refusal(422, "Unprocessable Entity", [text])


def _invalid(field, message):
    error = {"resource": "PullRequestReviewComment", "code": "custom", "field": field, "message": message}
    return Refusal(422, "Validation Failed", [error])
