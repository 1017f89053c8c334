"""Trains and runs a bot with the Rasa that `nox -s rasa` installs."""

import os
import shutil
import socket
import subprocess
import time
import uuid
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from served import ask

SECONDS_TO_START = 300


def command(*arguments):
    return [shutil.which("rasa", path=os.environ["RASA_BIN"]), *map(str, arguments)]


def environment(folder, **variables):
    """No telemetry, and a home in the bot's folder, since Rasa writes its settings there."""
    defaults = {"RASA_TELEMETRY_ENABLED": "false", "HOME": str(folder), "PYTHONPATH": ""}
    return os.environ | defaults | variables


def run(folder, *arguments):
    done = subprocess.run(
        command(*arguments), cwd=folder, env=environment(folder), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@dataclass
class Bot:
    port: int
    log: Path
    sender: str = ""

    def talk(self, *messages):
        """The replies to each message of a new conversation."""
        self.sender, replies = uuid.uuid4().hex, []
        for message in messages:
            body = {"sender": self.sender, "message": message}
            _, said = ask(self.port, "/webhooks/rest/webhook", body, {})
            replies.append(" ".join(reply["text"] for reply in said))
        return replies

    def messages_that_fell_back(self):
        """Those of the last conversation."""
        _, tracker = ask(self.port, f"/conversations/{self.sender}/tracker", None, {})
        said = [event["parse_data"] for event in tracker["events"] if event["event"] == "user"]
        return [event["text"] for event in said if event["intent"]["name"] == "nlu_fallback"]

    def parse(self, text):
        status, result = ask(self.port, "/model/parse", {"text": text}, {})
        assert status == 200, result
        return result

    def is_up(self):
        with suppress(OSError):
            return ask(self.port, "/status", None, {})[0] == 200
        return False


@contextmanager
def started(folder, **variables):
    port = free_port()
    bot = Bot(port, folder / f"{port}.log")
    serve = command("run", "--enable-api", "--interface", "127.0.0.1", "--port", port)
    where = {"cwd": folder, "env": environment(folder, **variables)}
    with bot.log.open("w") as log, subprocess.Popen(serve, stdout=log, stderr=log, **where) as rasa:
        try:
            deadline = time.monotonic() + SECONDS_TO_START
            while not bot.is_up():
                assert rasa.poll() is None, bot.log.read_text()
                assert time.monotonic() < deadline, bot.log.read_text()
                time.sleep(0.5)
            yield bot
        finally:
            rasa.kill()
