import json
import socket
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    status: int = 200
    body: object = None  # bytes, or anything that JSON can hold
    headers: dict = field(default_factory=dict)


DROP = Response(0)


class Server:
    """Subclasses define `answer(request) -> Response`."""

    def __enter__(self):
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def serve(self):
                url, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
                headers = {name.lower(): value for name, value in self.headers.items()}
                response = outer.answer(
                    Request(self.command, unquote(url.path), dict(parse_qsl(url.query)), headers, body)
                )
                if response is DROP:
                    return
                data = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
                self.send_response_only(response.status)
                for name, value in ({"Content-Type": "application/json"} | response.headers).items():
                    self.send_header(name, str(value))
                self.send_header("Content-Length", str(len(data)))
                self.end_headers()
                self.wfile.write(data)

            do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = serve

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self._is_open = True
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()
        return self

    def _serve(self):
        while self._is_open:
            self._server.handle_request()

    def __exit__(self, *_):
        self._is_open = False
        # `serve_forever` would have to poll. A last connection ends the wait at once.
        socket.create_connection(self._server.server_address).close()
        self._thread.join()
        self._server.server_close()
