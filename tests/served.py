"""Runs a web application on loopback, and asks it over real connections."""

import json
import socket
import threading
from contextlib import contextmanager
from http.client import HTTPConnection

import uvicorn

from benchmark.detector import guards

TOKEN = "open-sesame"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


@contextmanager
def running(app, port=0):
    with socket.create_server(("127.0.0.1", port)) as listener:
        server = uvicorn.Server(
            uvicorn.Config(app, http=guards.RequestTimeoutProtocol, log_level="critical")
        )
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()


def ask(port, path, body=None, headers=BEARER):
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    content = json.dumps(body) if isinstance(body, dict) else body
    connection.request("GET" if body is None else "POST", path, content, headers)
    with connection.getresponse() as response:
        is_json = "json" in response.headers["content-type"]
        content = response.read().decode()
        answer = response.status, json.loads(content) if is_json else {"detail": content}
    connection.close()
    return answer
