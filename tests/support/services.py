"""A loopback server that speaks ESGF's Solr and STAC APIs and the CDS's retrieve API, and serves files with faults."""

import hashlib
import json
import ssl
import subprocess
import threading
from collections import defaultdict
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

PAGE = 2
FULL = "Number queued requests for this dataset is temporarily limited."
FACETS = "mip_era activity_id institution_id source_id experiment_id member_id table_id variable_id grid_label version"
FACETS_7 = (
    "drs_specs project activity_id institution_id source_id experiment_id variant_label region frequency variable_id "
    "variable_branding_suffix grid_label version"
)
STAC_PARTS = "core item-search item-search#filter collections collection-search".split()


class Services(ThreadingHTTPServer):
    """`faults[path]` lists what the next requests for a path get: a status, "cut", "garbled", "empty" or "page"."""

    def __init__(self, scheme):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"{scheme}://{self.host}"
        self.files, self.faults, self.asked = {}, defaultdict(list), []
        self.documents, self.jobs, self.make = [], [], None
        self.items, self.rejections = [], 0

    def publish(self, dataset_id, paths, nodes=("a",)):
        """An ESGF dataset, with a copy on each data node."""
        facets = {name: [value] for name, value in zip(FACETS.split(), dataset_id.split("."), strict=True)}
        for node in nodes:
            common = facets | {"project": ["CMIP6"], "data_node": node}
            self.documents.append(common | {"type": "Dataset", "id": f"{dataset_id}|{node}"})
            for path in paths:
                content = self.files[f"/{node}/{path.name}"] = path.read_bytes()
                self.documents.append(
                    common
                    | {"type": "File", "id": f"{dataset_id}.{path.name}|{node}", "dataset_id": f"{dataset_id}|{node}"}
                    | {"size": len(content), "checksum": [hashlib.sha256(content).hexdigest()]}
                    | {
                        "checksum_type": ["SHA256"],
                        "url": [f"{self.url}/{node}/{path.name}|application/netcdf|HTTPServer"],
                    }
                )

    def publish_cmip7(self, dataset_id, path):
        """A STAC item with one file. Its checksum is a multihash."""
        facets = dict(zip(FACETS_7.split(), dataset_id.split("."), strict=True))
        content = self.files[f"/stac/{path.name}"] = path.read_bytes()
        asset = {"href": f"{self.url}/stac/{path.name}", "description": "HTTPServer Link", "file:size": len(content)}
        asset["file:checksum"] = "1220" + hashlib.sha256(content).hexdigest()
        asset["file:local_path"] = f"{dataset_id.replace('.', '/')}/{path.name}"
        properties = {f"cmip7:{name}": value for name, value in facets.items()} | {"latest": True, "retracted": False}
        self.items.append({"id": dataset_id, "properties": properties, "assets": {"data0": asset}})

    def count(self, part):
        return sum(part in path for path, _ in self.asked)


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def reply(self, body, status=200, length=None, kind="application/octet-stream"):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body) if length is None else length))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        server.asked.append((self.path, self.headers.get("Range")))
        fault = server.faults[address.path].pop(0) if server.faults[address.path] and self.command != "HEAD" else None
        if isinstance(fault, int):
            self.reply({"title": "planted fault"}, fault)
        elif address.path == "/esg-search/search":
            self.search(parse_qs(address.query))
        elif address.path in ("/", "/collections", "/search"):
            self.stac(address.path)
        elif address.path.startswith("/api/"):
            self.cds(address.path)
        elif address.path in server.files:
            self.file(server.files[address.path], fault)
        else:
            self.reply({}, 404)

    do_HEAD = do_POST = do_GET

    def file(self, content, fault):
        start = int(self.headers.get("Range", "bytes=0-")[6:].split("-")[0])
        body, status = content[start:], 206 if start else 200
        if fault == "page":
            self.reply(b"<html>Log in</html>", kind="text/html")
        else:
            sent = {"cut": body[: len(body) // 2], "garbled": body[::-1], "empty": b""}.get(fault, body)
            self.reply(sent, status, len(body) if fault == "cut" else None)

    def search(self, query):
        def fits(document):
            terms = {name: wanted for name, wanted in query.items() if name in (*FACETS.split(), "type", "dataset_id")}
            held = {name: value if isinstance(value, list) else [value] for name, value in document.items()}
            return all(set(held.get(name, ())) & set(wanted) for name, wanted in terms.items())

        found, start = list(filter(fits, self.server.documents)), int(query.get("offset", [0])[0])
        self.reply({"response": {"numFound": len(found), "start": start, "docs": found[start : start + PAGE]}})

    def stac(self, path):
        url = self.server.url
        if path == "/":
            catalog = {"type": "Catalog", "id": "esgf", "description": "ESGF", "stac_version": "1.0.0"}
            catalog["conformsTo"] = [f"https://api.stacspec.org/v1.0.0/{part}" for part in STAC_PARTS]
            search = {"rel": "search", "href": f"{url}/search", "type": "application/geo+json", "method": "POST"}
            return self.reply(catalog | {"links": [search, {"rel": "data", "href": f"{url}/collections"}]})
        if path == "/collections":
            return self.reply({"collections": [{"id": "CMIP7", "title": "CMIP7"}], "links": []})
        query, found = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server.items
        for term in query.get("filter", {}).get("args", ()):
            name, wanted = term["args"]
            found = [item for item in found if item["properties"].get(name["property"]) in wanted]
        return self.reply({"type": "FeatureCollection", "features": found, "links": []})

    def cds(self, path):
        """`make(dataset, request)` gives a job's file, or a text with which it fails."""
        server, parts = self.server, path.split("/")
        if path.endswith("/messages"):
            return self.reply({"messages": []})
        if self.headers.get("PRIVATE-TOKEN") != "test-key":
            return self.reply({"title": "Authentication failed"}, 401)
        if path.endswith("/execution"):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["inputs"]
            server.rejections -= 1
            server.jobs.append((parts[-2], request, server.make(parts[-2], request) if server.rejections < 0 else FULL))
            monitor = f"{server.url}/api/retrieve/v1/jobs/{len(server.jobs) - 1}"
            return self.reply({"status": "accepted", "links": [{"rel": "monitor", "href": monitor}]}, 201)
        if parts[4] == "processes":
            return self.reply({"id": parts[5]})
        result = server.jobs[int(parts[5])][2]
        if not path.endswith("/results"):
            status = "rejected" if result == FULL else "failed" if isinstance(result, str) else "successful"
            return self.reply({"status": status, "links": [{"rel": "self", "href": server.url + path}]})
        if isinstance(result, str):
            return self.reply({"title": "The job has failed", "traceback": result}, 400)
        server.files[f"/cache/{parts[5]}"] = result
        return self.reply({"asset": {"value": {"href": f"{server.url}/cache/{parts[5]}", "file:size": len(result)}}})


@contextmanager
def serving(monkeypatch, folder, tls=False):
    """The server, with the CDS client pointed at it and at no account of the user's. ESGF's client speaks only TLS."""
    server = Services("https" if tls else "http")
    if tls:
        key, certificate = folder / "key.pem", folder / "certificate.pem"
        command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
        subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        server.socket = context.wrap_socket(server.socket, server_side=True)
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("ECMWF_DATASTORES_URL", f"{server.url}/api")
    monkeypatch.setenv("ECMWF_DATASTORES_KEY", "test-key")
    for name in ("ECMWF_DATASTORES_RC_FILE", "CDSAPI_RC"):
        monkeypatch.setenv(name, str(folder / "no-account"))
    for name in ("CDSAPI_URL", "CDSAPI_KEY"):
        monkeypatch.delenv(name, raising=False)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
