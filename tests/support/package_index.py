"""A package index on loopback, which speaks Python's simple API and npm's registry protocol."""

import base64
import hashlib
import io
import json
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from textwrap import dedent
from urllib.parse import unquote


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in files.items():
            archive.writestr(path, text if isinstance(text, bytes) else dedent(text).lstrip("\n"))
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=1) as archive:
        for path, text in files.items():
            data = text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode()
            entry = tarfile.TarInfo(path)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def sha256(data):
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def integrity(data):
    return f"sha512-{base64.b64encode(hashlib.sha512(data).digest()).decode()}"


class PackageIndex:
    def __init__(self):
        self.files = {}
        self.requests = []
        """The path and the `Authorization` header of each."""
        self.status = None
        """If set, the answer to everything."""
        self.speaks_json = True
        self._python, self._npm = {}, {}
        index = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                index.requests.append((unquote(self.path), self.headers.get("Authorization")))
                body = index._answer(unquote(self.path))
                self.send_response(index.status or (404 if body is None else 200))
                self.send_header("Content-Length", str(len(body or b"")))
                self.end_headers()
                self.wfile.write(body or b"")

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *arguments: None
        self.url = self.files_url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def wheel(self, name, version, files):
        return self.python_file(name, f"{name.replace('-', '_')}-{version}-py3-none-any.whl", zipped(files))

    def python_file(self, name, filename, data):
        self.files[f"/files/{filename}"] = data
        self._python.setdefault(name, {})[filename] = hashlib.sha256(data).hexdigest()
        return data

    def npm(self, name, version, files, **manifest):
        files = {"package.json": json.dumps({"name": name, "version": version, **manifest}), **files}
        return self.npm_file(name, version, tarred({f"package/{path}": text for path, text in files.items()}))

    def npm_file(self, name, version, data):
        self.files[path := f"/files/{name}-{version}.tgz"] = data
        self._npm.setdefault(name, {})[version] = path, integrity(data)
        return data

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, path):
        kind, _, name = path.strip("/").partition("/")
        if kind == "simple" and name in self._python:
            files = [(file, f"{self.files_url}/files/{file}", digest) for file, digest in self._python[name].items()]
            if not self.speaks_json:
                return "".join(f'<a href="{url}#sha256={digest}">{file}</a>' for file, url, digest in files).encode()
            listed = [{"filename": file, "url": url, "hashes": {"sha256": digest}} for file, url, digest in files]
            return json.dumps({"meta": {"api-version": "1.0"}, "name": name, "files": listed}).encode()
        if kind == "npm" and name in self._npm:
            versions = {
                version: {"dist": {"tarball": self.files_url + file, "integrity": digest}}
                for version, (file, digest) in self._npm[name].items()
            }
            return json.dumps({"name": name, "versions": versions}).encode()
        return self.files.get(path)
