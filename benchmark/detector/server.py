"""A detector over HTTP: our own protocol, Rasa's, and a page to try it on."""

import hmac
import ipaddress
import json
import logging
import re
import signal
import socket
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from importlib import resources
from typing import Annotated, Any

import uvicorn
from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse, PlainTextResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel, ConfigDict, Field

from benchmark import __version__
from benchmark.core import paths
from benchmark.core.errors import InputError
from benchmark.detector import guards, rasa
from benchmark.detector.card import Label
from benchmark.detector.detector import Detector, Prediction
from benchmark.detector.monitoring import Identity, Monitor
from benchmark.detector.turns import Turns
from benchmark.sources.limits import MAX_CHARACTERS

log = logging.getLogger(__name__)

MAX_TEXTS = 256
SECONDS_TO_FINISH = 30
LOGGED_FIELDS = ("text", "intent", "score")

Text = Annotated[str, Field(max_length=MAX_CHARACTERS)]
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


class Queries(BaseModel):
    """The texts to judge."""

    model_config = ConfigDict(extra="forbid")

    texts: list[Text] = Field(max_length=MAX_TEXTS)


class Answers(BaseModel):
    """One for each text, in their order."""

    answers: list[Prediction]


class Message(BaseModel):
    """What Rasa sends. Its client puts the token in the body, and other fields are ignored."""

    text: Text
    message_id: str | None = None
    token: str | None = None


class Health(BaseModel):
    """A sign of life, and which detector gives it."""

    status: str
    intents: int
    detector: Identity


class About(BaseModel):
    """What a detector knows."""

    intents: list[Label]
    threshold: float


def application(
    detector: Detector,
    token: str | None = None,
    log_texts: bool = False,
    hosts: Sequence[str] = guards.LOOPBACK_NAMES,
) -> FastAPI:
    """The web application. `/health`, the page, the schema and Rasa's file need no `token`."""
    # The interactive docs are left out, since they would load their scripts from another host.
    app = FastAPI(title="Intent detector", version=__version__, docs_url=None, redoc_url=None)
    guards.guard(app, hosts)
    app.add_exception_handler(RequestValidationError, _name_the_cause)
    page = resources.files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    identity, monitor = Identity.of(detector.card), Monitor(detector.card)
    parser, turns = rasa.Parser(detector.intents), Turns(detector)

    def check_token(request: Request, bearer: Bearer, in_body: str | None = None) -> None:
        offered = [bearer and bearer.credentials, request.query_params.get("token"), in_body]
        if token and not any(_equal(given, token) for given in offered if isinstance(given, str)):
            cause = "this server needs its token, as `Authorization: Bearer TOKEN`"
            raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})

    async def answer(texts: list[str], address: str) -> list[Prediction]:
        with monitor.timing(address):
            answers = await turns.answer(texts)
        monitor.count(answers)
        if log_texts:
            for prediction in answers:
                log.info("%s", json.dumps({key: prediction.get(key) for key in LOGGED_FIELDS}))
        return answers

    @app.get("/health")
    async def health() -> Health:
        """Answers once the detector is loaded, and says which it is."""
        return Health(status="ok", intents=len(detector.intents), detector=identity)

    @app.get("/metrics", response_class=PlainTextResponse)
    async def metrics(request: Request, bearer: Bearer) -> PlainTextResponse:
        """Counts and times since the start, for Prometheus."""
        check_token(request, bearer)
        return PlainTextResponse(generate_latest(monitor.registry), media_type=CONTENT_TYPE_LATEST)

    @app.get("/detector")
    async def about(request: Request, bearer: Bearer) -> About:
        """The intents, and the score above which a text is rejected."""
        check_token(request, bearer)
        return About(intents=list(detector.intents), threshold=detector.threshold)

    @app.post("/predict")
    async def predict(queries: Queries, request: Request, bearer: Bearer) -> Answers:
        """One answer for each text."""
        check_token(request, bearer)
        return Answers(answers=await answer(queries.texts, "/predict"))

    @app.post("/model/parse")
    async def parse(message: Message, request: Request, bearer: Bearer) -> rasa.ParseResult:
        """Rasa's NLU server protocol. A rejected text has the intent `nlu_fallback`."""
        check_token(request, bearer, message.token)
        if pressed := parser.of_button(message.text):
            return pressed
        (prediction,) = await answer([message.text], "/model/parse")
        return parser.of_prediction(prediction)

    @app.get("/rasa/ood_fallback.py", include_in_schema=False)
    async def rasa_component() -> FileResponse:
        return FileResponse(paths.RASA_COMPONENT, media_type="text/plain")

    @app.get("/", include_in_schema=False)
    async def try_it() -> HTMLResponse:
        return HTMLResponse(page)

    return app


def allowed_hosts(host: str, proxies: Sequence[str], has_token: bool, is_open: bool) -> list[str]:
    """The names that requests may be addressed to. Raise if the server is open by mistake."""
    for name in proxies:
        if not re.fullmatch(r"[\w.-]+|\[[\da-fA-F:]+\]", name):
            raise InputError(
                f"--allow-host takes a bare name, such as bot.example.com, not {name!r}"
            )
    names = [*guards.LOOPBACK_NAMES, _in_address(host), *map(str.lower, proxies)]
    if _is_loopback(host):
        return names
    if not has_token and not is_open:
        raise InputError(
            f"anyone who reaches {host or 'this machine'} could read the training sentences. Set "
            "$BENCHMARK_TOKEN or, if the server is meant to be open, give --open"
        )
    return names if proxies else [guards.ANY_HOST]


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _in_address(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def serve(app: FastAPI, host: str, port: int) -> None:
    """Answer until Ctrl-C or SIGTERM, and then finish the requests that are open."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise InputError(f"can't listen on {host}, port {port}: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        app,
        http=guards.RequestTimeoutProtocol,
        log_level="warning",
        access_log=False,
        timeout_graceful_shutdown=SECONDS_TO_FINISH,
    )
    server = uvicorn.Server(config)
    with listener, ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            # uvicorn raises the signal again when it is done, which would fail a clean stop.
            before = signal.signal(signal.SIGTERM, lambda *_: setattr(server, "should_exit", True))
            stack.callback(signal.signal, signal.SIGTERM, before or signal.SIG_DFL)
        log.info("Serving at http://%s:%d/", _in_address(host), listener.getsockname()[1])
        server.run([listener])


def _equal(given: str, token: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), token.encode(errors="replace"))


async def _name_the_cause(request: Request, error: Any) -> JSONResponse:
    """The first fault and its place. FastAPI's own answer would echo the whole request."""
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    return JSONResponse({"detail": f"{place}: {first['msg']}"}, 422)
