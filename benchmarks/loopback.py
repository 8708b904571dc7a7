"""A loopback server that stands in for the data's makers, and can fail as they do."""

import shutil
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit


class Handler(BaseHTTPRequestHandler):
    """Serve `<root>/<host>/<path>`. A file's entry in `server.faults` spoils its next answers."""

    def do_GET(self):
        address = urlsplit(self.path)
        path = self.server.root / unquote(address.path).lstrip("/").replace(":", "%3A")
        path = path / parse_qs(address.query)["acc"][0] if address.query else path
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.requests.append((path.name, start))
        queue = self.server.faults.get(path.name)
        fault = queue.pop(0) if queue else ""
        start = 0 if fault == "no ranges" else start
        if fault == "stall":
            self.connection.recv(1)  # Until the client gives up.
        elif isinstance(fault, int):
            self.send_error(fault)
        elif isinstance(fault, tuple):  # A status, and its Retry-After.
            self.send_response(fault[0])
            self.send_header("Retry-After", fault[1])
            self.end_headers()
        elif isinstance(fault, bytes):  # Other content, sent whole.
            self.answer(fault)
        elif fault == "error page":
            self.answer(b"<!DOCTYPE html>\n<html>\t<body>Try again later</body></html>")
        elif path.is_dir():
            self.answer("".join(f'<a href="{p.name}">' for p in path.iterdir()).encode())
        elif not path.exists():
            self.send_error(404)
        elif start >= path.stat().st_size:
            self.send_error(416)
        else:
            with suppress(ConnectionError):  # A client may hang up once it has what it needs.
                self.send_file(path, start, fault)

    def answer(self, body):
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def send_file(self, path, start, fault):
        size = path.stat().st_size
        self.send_response(206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{size - 1}/{size}")
        if fault != "silent cut":
            self.send_header("Content-Length", str(size - start))
        self.end_headers()
        with path.open("rb") as file:
            file.seek(start)
            if fault in ("cut", "silent cut"):
                self.wfile.write(file.read((size - start) // 2))
            else:
                shutil.copyfileobj(file, self.wfile)

    def log_message(self, *_):
        pass


@contextmanager
def serve(root: Path):
    """The running server. Its `address` is the value for `ONCOREPRO_MIRROR`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.root, server.faults, server.requests = root, {}, []
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
