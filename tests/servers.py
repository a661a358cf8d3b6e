"""A web server on loopback."""

from base64 import b64encode
from contextlib import contextmanager, suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit


class Site(str):
    """The server's address, with a closing slash, and the paths that have been asked of it."""

    requests: list[str]


_used_ports = set()


def _listen(port, handler):
    """Any free port is one that no earlier site had, whose pages a browser may have cached."""
    while True:
        server = ThreadingHTTPServer(("127.0.0.1", port), handler)
        if port or server.server_port not in _used_ports:
            _used_ports.add(server.server_port)
            return server
        server.server_close()


@contextmanager
def serving(site, port=0, tls=None):
    """Serve a folder, or a dict from path to answer.

    An answer is HTML, a tuple (status, headers, body), or a function from the request handler
    to either; a function that returns None has answered by itself.
    """
    requests = []

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *args):
            with suppress(ConnectionError):
                super().__init__(*args, directory=site if isinstance(site, Path) else None)

        def do_GET(self):
            requests.append(self.path)
            if isinstance(site, Path):
                return super().do_GET()
            answer = site.get(self.path, site.get(urlsplit(self.path).path, (404, {}, "Not found")))
            answer = answer(self) if callable(answer) else answer
            if answer is None:
                return None
            status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
            body = body.encode() if isinstance(body, str) else body
            self.send_response(status)
            usual = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body)}
            for name, value in (usual | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            return self.wfile.write(body)

        do_POST = do_CONNECT = do_GET

        def log_message(self, *args):
            pass

    with _listen(port, Handler) as server:
        server.block_on_close = False
        if tls:  # an SSLContext
            server.socket = tls.wrap_socket(
                server.socket, server_side=True, do_handshake_on_connect=False
            )
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = Site(f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}/")
        address.requests = requests
        try:
            yield address
        finally:
            server.shutdown()


def locked(login, answer, attempts, proxy=False):
    """An answer behind Basic authentication. Each wrong login is added to `attempts`."""
    header = "Proxy-Authorization" if proxy else "Authorization"
    challenge = {"Proxy-Authenticate" if proxy else "WWW-Authenticate": 'Basic realm="staff"'}

    def check(request):
        given = request.headers[header]
        if given == f"Basic {b64encode(login.encode()).decode()}":
            return answer(request) if callable(answer) else answer
        attempts.extend(filter(None, [given]))
        return 407 if proxy else 401, challenge, ""

    return check
