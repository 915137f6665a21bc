"""Fetching over HTTP, served by real `git upload-pack` behind the same tokens as the API."""

import gzip
import os
import subprocess

from tests.support.fake_github.web import Response, Routes

routes = Routes()


@routes("GET", r"/{name*}\.git/info/refs", public=True)
def advertise(request, name):
    refs = _upload_pack(request, name, "--advertise-refs")
    greeting = b"" if "version=2" in request.headers.get("Git-Protocol", "") else b"001e# service=git-upload-pack\n0000"
    return Response(greeting + refs, headers={"Content-Type": "application/x-git-upload-pack-advertisement"})


@routes("POST", r"/{name*}\.git/git-upload-pack", public=True)
def upload(request, name):
    return Response(_upload_pack(request, name), headers={"Content-Type": "application/x-git-upload-pack-result"})


def _upload_pack(request, name, *options):
    request.token = request.github.authenticate(request)
    request.repository = request.github.authorize(request, name, "contents:read")
    return subprocess.run(
        ["git", "upload-pack", "--stateless-rpc", *options, request.repository.work.path],
        input=gzip.decompress(request.body) if request.headers.get("Content-Encoding") == "gzip" else request.body,
        env=os.environ | {"GIT_PROTOCOL": request.headers.get("Git-Protocol", "")},
        capture_output=True,
    ).stdout
