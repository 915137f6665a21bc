"""GraphQL, for the viewer and review threads. `description` checks queries against GitHub's whole schema."""

from graphql import GraphQLError, build_schema, graphql_sync

from tests.support.fake_github.web import Routes

routes = Routes()

_SCHEMA = build_schema("""
    type Query { viewer: Actor!  repository(owner: String!, name: String!): Repository }
    type Actor { login: String! }
    type Repository { pullRequest(number: Int!): PullRequest }
    type PullRequest { reviewThreads(first: Int, after: String): Threads! }
    type Threads { nodes: [Thread]  pageInfo: PageInfo! }
    type Thread { id: ID!  isResolved: Boolean!  comments(first: Int, after: String): Comments! }
    type Comments { nodes: [Comment]  pageInfo: PageInfo! }
    type Comment { fullDatabaseId: String  body: String!  author: Actor }
    type PageInfo { hasNextPage: Boolean!  endCursor: String }
    type Mutation { resolveReviewThread(input: ResolveReviewThreadInput!): Resolved }
    input ResolveReviewThreadInput { threadId: ID! }
    type Resolved { thread: Thread }
""")


@routes("POST", "(/api)?/graphql")
def answer(request):
    root = {
        "viewer": {"login": request.token.login},
        "repository": lambda info, owner, name: _repository(request, f"{owner}/{name}"),
        "resolveReviewThread": lambda info, input: _resolve(request, int(input["threadId"])),
    }
    result = graphql_sync(_SCHEMA, request.json["query"], root, variable_values=request.json.get("variables"))
    errors = [{"message": error.message, "type": (error.extensions or {}).get("type")} for error in result.errors or []]
    return {"data": result.data} | ({"errors": errors} if errors else {})


def _repository(request, name):
    repository = request.github.repositories.get(name)
    if repository is None or not request.token.sees(repository):
        raise GraphQLError("Could not resolve to a Repository", extensions={"type": "NOT_FOUND"})
    return {"pullRequest": lambda info, number: {"reviewThreads": _connection(_threads(repository.pulls[number]))}}


def _threads(pull):
    return [_thread(pull, comment["id"]) for comment in pull.review_comments if "in_reply_to_id" not in comment]


def _thread(pull, id):
    comments = [
        {
            "fullDatabaseId": str(comment["id"]),
            "body": comment["body"],
            "author": {"login": comment["user"]["login"].removesuffix("[bot]")},
        }
        for comment in pull.review_comments
        if id in (comment["id"], comment.get("in_reply_to_id"))
    ]
    return {"id": id, "isResolved": id in pull.resolved, "comments": _connection(comments)}


def _connection(nodes):
    def read(info, first=None, after=None):
        if first is None or not 1 <= first <= 100:
            raise GraphQLError("You must provide a `first` from 1 to 100")
        end = int(after or 0) + first
        return {"nodes": nodes[end - first : end], "pageInfo": {"hasNextPage": end < len(nodes), "endCursor": str(end)}}

    return read


def _resolve(request, id):
    if not (request.token.may("contents:write") and request.token.may("pull_requests:write")):
        raise GraphQLError("Resource not accessible by integration", extensions={"type": "FORBIDDEN"})
    pulls = [pull for repository in request.github.repositories.values() for pull in repository.pulls.values()]
    pull = next(pull for pull in pulls if any(comment["id"] == id for comment in pull.review_comments))
    pull.resolved.add(id)
    return {"thread": _thread(pull, id)}
