"""Checks requests against GitHub's own API description and GraphQL schema, where npm has installed them."""

import json
import os
import re
from functools import cache
from pathlib import Path

NODE_MODULES = Path(os.environ.get("REVIEWBOT_TEST_NODE_MODULES") or Path(__file__).parents[3] / "node_modules")
OPENAPI = NODE_MODULES / "@octokit/openapi/generated/api.github.com.json"
GRAPHQL = NODE_MODULES / "@octokit/graphql-schema/schema.graphql"


def faults(requests):
    """What the descriptions hold against the requests that the product sent."""
    found = []
    for request in requests:
        if request.headers.get("User-Agent") != "reviewbot":
            continue
        if request.headers.get("X-GitHub-Api-Version") != "2022-11-28":
            found.append(f"{request}: no API version")
        if request.path.endswith("/graphql"):
            found += query_faults(request.json["query"]) if GRAPHQL.exists() else []
        elif OPENAPI.exists():
            found += [f"{request}: {fault}" for fault in rest_faults(request)]
    return found


def rest_faults(request):
    from jsonschema import Draft4Validator

    operation = _operation(request.method, request.path)
    if operation is None:
        return ["no such operation"]
    known = {_follow(parameter)["name"] for parameter in operation.get("parameters", [])}
    found = [f"unknown parameter {name}" for name in request.query if name not in known]
    if request.body and "requestBody" in operation:
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        validator = Draft4Validator(schema | {"components": _description()["components"]})
        found += [error.message[:200] for error in validator.iter_errors(request.json)]
        found += _unknown_keys(request.json, schema)
    return found


@cache
def query_faults(query):
    from graphql import parse, validate

    return [error.message for error in validate(_graphql_schema(), parse(query))]


def _unknown_keys(value, schema):
    """The description lets unknown keys through, and the service does not."""
    schema = _follow(schema)
    if isinstance(value, list):
        return [fault for item in value for fault in _unknown_keys(item, schema["items"])]
    if not isinstance(value, dict) or "properties" not in schema:
        return []
    known = schema["properties"]
    nested = [fault for key in value if key in known for fault in _unknown_keys(value[key], known[key])]
    return nested + [f"unknown key {key}" for key in value if key not in known]


def _operation(method, path):
    matches = (operations.get(method.lower()) for pattern, operations in _paths() if pattern.fullmatch(path))
    return next(filter(None, matches), None)


def _follow(item):
    if "$ref" not in item:
        return item
    *_, kind, name = item["$ref"].split("/")
    return _description()["components"][kind][name]


@cache
def _paths():
    """Literal paths come before those with a field in the same place. A branch's name may hold slashes."""
    paths = sorted(_description()["paths"].items(), key=lambda item: item[0].count("{"))
    return [
        (re.compile(re.sub(r"\{[\w-]+\}", "[^/]+", path.replace("{basehead}", ".+"))), item) for path, item in paths
    ]


@cache
def _description():
    return json.loads(OPENAPI.read_bytes())


@cache
def _graphql_schema():
    from graphql import build_ast_schema, parse

    return build_ast_schema(parse(GRAPHQL.read_text("utf-8"), no_location=True), assume_valid=True)
