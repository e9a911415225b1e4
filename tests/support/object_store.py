"""The working folder as an object store on loopback, which answers plain HTTP and S3's requests for objects."""

import hashlib
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import fsspec
import pytest


class Objects(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        request = urlsplit(self.path)
        file, status, body = self.server.folder / unquote(request.path).lstrip("/"), 404, b""
        if "list-type" in request.query:  # s3fs asks whether an absent key is a prefix
            status, body = 200, b"<ListBucketResult><KeyCount>0</KeyCount></ListBucketResult>"
        elif file.is_file():
            status, body = 200, file.read_bytes()
        tag = hashlib.sha256(body).hexdigest()
        if status == 200 and (span := re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))):
            status, body = 206, body[int(span[1]) : int(span[2]) + 1]
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{tag}"')
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


def serve(folder):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Objects)
    server.folder = Path(folder).absolute()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    return server


@pytest.fixture
def bucket(monkeypatch):
    """The server's address. The folder `bucket` is also s3://bucket, and no request can go anywhere else."""
    server = serve(".")
    address = f"http://127.0.0.1:{server.server_port}"
    variables = {"AWS_EC2_METADATA_DISABLED": "true", "AWS_ENDPOINT_URL": address, "NO_PROXY": "127.0.0.1"}
    variables |= {"AWS_ENDPOINT_URL_S3": address, "AWS_ACCESS_KEY_ID": "tester", "AWS_SECRET_ACCESS_KEY": "the-secret"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    fsspec.get_filesystem_class("s3").clear_instance_cache()  # an earlier test's has that test's server
    yield address
    server.shutdown()
    server.server_close()
