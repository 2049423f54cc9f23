"""A chat-completions server on loopback, whose every response a test can script."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

DROP = object()
"""Close the connection without a response."""


class Request(NamedTuple):
    path: str
    headers: dict
    body: dict

    @property
    def message(self):
        return self.body["messages"][-1]["content"]


def completion(content, finish_reason="stop", model="served-1", **more):
    message = {"role": "assistant", "content": content, **more}
    return 200, {
        "id": "c",
        "object": "chat.completion",
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 30, "completion_tokens": 4, "total_tokens": 34},
    }


def error(status, message="Something went wrong.", **more):
    return status, {"error": {"message": message, **more}}


class ChatServer(ThreadingHTTPServer):
    """`respond(request)` gives DROP, or a status, a body and perhaps headers."""

    request_queue_size = 64

    def __init__(self, respond):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond, self.requests = respond, []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that was killed leaves broken pipes."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        self.server.requests.append(request)
        response = self.server.respond(request)
        if response is DROP:
            self.close_connection = True
            return
        status, content, *own = response
        data = content.encode() if isinstance(content, str) else json.dumps(content).encode()
        # Unless a test sets its own wait, the SDK is told to retry at once.
        headers = own[0] if own else {"retry-after-ms": "1"}
        kind = "text/html" if isinstance(content, str) else "application/json"
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
