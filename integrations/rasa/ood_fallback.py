"""A Rasa 3.6 component that turns an out-of-domain message into `nlu_fallback`.

It asks a detector that `python -m benchmark serve` runs. Copy this file beside the bot's
`config.yml`, and end the pipeline with it, in place of `FallbackClassifier`:

    - name: ood_fallback.OodFallback
      url: http://localhost:8000

The server's token is read from `$BENCHMARK_TOKEN`, since `config.yml` is packed into every model.
This file runs in Rasa's Python, which may be 3.8, and needs nothing but Rasa.
"""

import json
import logging
import os
import re
import time
from typing import Any, Dict, List, Optional
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, Request, build_opener

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message

log = logging.getLogger(__name__)

MAX_CHARACTERS = 10_000
"""The server refuses a longer text."""
BUTTON = re.compile(r"\s*/[^\s{@]+\s*($|[{@])")
MAPPINGS_OF_ANY_TEXT = ("from_text", "custom")


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=False)
class OodFallback(GraphComponent):
    """Changes the intent of a message that the detector rejects, and nothing else."""

    @staticmethod
    def get_default_config() -> Dict[str, Any]:
        return {
            "url": "http://localhost:8000",
            "timeout": 1.0,
            "pause_after_timeout": 10.0,
            "keep_intents": ["out_of_scope"],
        }

    @classmethod
    def create(
        cls,
        config: Dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "OodFallback":
        for option in sorted(config.keys() - cls.get_default_config().keys()):
            log.warning("OodFallback has no option `%s`, and ignores it.", option)
        client = DetectorClient(
            url=os.environ.get("BENCHMARK_URL") or config["url"],
            token=os.environ.get("BENCHMARK_TOKEN"),
            timeout=float(config["timeout"]),
            pause_after_timeout=float(config["pause_after_timeout"]),
        )
        kept = config["keep_intents"] or []
        return cls(client, [kept] if isinstance(kept, str) else kept)

    def __init__(self, client: "DetectorClient", keep_intents: List[str]) -> None:
        self.client = client
        self.keep_intents = keep_intents

    def process(self, messages: List[Message], tracker: DialogueStateTracker) -> List[Message]:
        for message in messages:
            text = message.get("text") or ""
            if BUTTON.match(text) or may_fill_a_slot(message, tracker):
                continue
            confidence = self.client.rejection_confidence(text)
            own_intent = message.get("intent", {}).get("name")
            if confidence is not None and own_intent not in self.keep_intents:
                fall_back(message, confidence)
        return messages


def may_fill_a_slot(message: Message, tracker: DialogueStateTracker) -> bool:
    """Whether a form waits for a value, and this may be one. A value is like no intent's text."""
    slot_name = tracker.get_slot("requested_slot") if tracker.active_loop_name else None
    if slot_name is None or slot_name not in tracker.slots:
        return False
    mappings = tracker.slots[slot_name].mappings
    takes_any_text = any(mapping["type"] in MAPPINGS_OF_ANY_TEXT for mapping in mappings)
    return takes_any_text or bool(message.get("entities"))


def fall_back(message: Message, confidence: float) -> None:
    """Rasa's own intent becomes second in the ranking, where the two-stage fallback looks."""
    fallback = {"name": "nlu_fallback", "confidence": confidence}
    ranking = [dict(fallback), *message.get("intent_ranking", [])]
    message.set("intent", fallback, add_to_output=True)
    message.set("intent_ranking", ranking, add_to_output=True)


class DetectorClient:
    """Asks the server. A failure is logged, and counts as no rejection."""

    def __init__(
        self, url: str, token: Optional[str], timeout: float, pause_after_timeout: float
    ) -> None:
        self.url = url.rstrip("/") + "/predict"
        self.token = token
        self.timeout = timeout
        self.pause_after_timeout = pause_after_timeout
        self.paused_until = time.monotonic()
        self.opener = build_opener(ProxyHandler({}))  # users' texts stay off any $http_proxy

    def rejection_confidence(self, text: str) -> Optional[float]:
        """1 - `p_value` for a rejected text, and None for any other."""
        started = time.monotonic()
        if started < self.paused_until:
            return None
        try:
            answer = self._ask(text)
            return 1.0 - (answer["p_value"] or 0.0) if answer["ood"] else None
        except Exception as error:  # whatever went wrong, the bot must go on
            log.warning("The detector gave no answer (%s), so Rasa's stands.", cause_of(error))
        # Rasa serves no other conversation while it waits, so it must not wait for each message.
        if time.monotonic() - started >= self.timeout:
            self.paused_until = time.monotonic() + self.pause_after_timeout
            log.warning("The detector is not asked for %g seconds.", self.pause_after_timeout)
        return None

    def _ask(self, text: str) -> Any:
        readable = text[:MAX_CHARACTERS].encode(errors="replace").decode()
        body = json.dumps({"texts": [readable]}).encode()
        request = Request(self.url, body, {"Content-Type": "application/json"})
        if self.token:
            request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        with self.opener.open(request, timeout=self.timeout) as response:
            return json.load(response)["answers"][0]


def cause_of(error: Exception) -> str:
    """A status or a type. An error's own words may quote the text or the token."""
    if isinstance(error, HTTPError):
        return f"HTTP {error.code}"
    if isinstance(error, URLError) and isinstance(error.reason, Exception):
        return type(error.reason).__name__
    return type(error).__name__
