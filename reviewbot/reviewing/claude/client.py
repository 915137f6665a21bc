"""Send questions to Claude within a budget of tokens and time. A failure is recorded, never raised."""

from __future__ import annotations

import os
import threading
from typing import TYPE_CHECKING

import msgspec

from reviewbot.config import Settings
from reviewbot.errors import MissingExtraError
from reviewbot.reviewing.claude.questions import INSTRUCTIONS, SCHEMA, Reply
from reviewbot.reviewing.model import TokenUsage

if TYPE_CHECKING:
    from anthropic import Anthropic
    from anthropic.types import Message, OutputConfigParam

_MOST_OUTPUT_TOKENS = 6_000
"""Thinking counts towards it."""
_BYTES_PER_TOKEN = 2
"""Fewer than code averages, so that the estimate errs on the side of the budget."""
_STOPS = {"refusal": "Claude declined to answer", "max_tokens": "an answer was cut short"}


class RequestBatch:
    """One review's requests. They run on a thread, since no timeout of the SDK bounds its retries as a whole."""

    def __init__(self, settings: Settings) -> None:
        self.replies: dict[str, bytes] = {}
        """By the question's text."""
        self.usage = TokenUsage(model=settings.llm_model)
        self.problems: list[str] = []
        self._settings = settings
        self._stopped = threading.Event()
        self._model_takes_effort = True

    def ask(self, texts: list[str]) -> None:
        if not (key := os.environ.get("ANTHROPIC_API_KEY", "").strip()):
            self.problems.append("ANTHROPIC_API_KEY is not set")
            return
        try:
            from anthropic import Anthropic
        except ImportError:
            error = MissingExtraError("it", "claude")
            self.problems.append(f"{error.cause} {error.remedy}")
            return
        seconds = self._settings.llm_seconds
        client = Anthropic(api_key=key, timeout=seconds, open_telemetry=False)
        thread = threading.Thread(target=self._ask_all, args=(client, texts), daemon=True)
        thread.start()
        thread.join(seconds)
        if thread.is_alive():
            self._stopped.set()
            self.problems.append(f"the time limit of {seconds} s was reached")

    def _ask_all(self, client: Anthropic, texts: list[str]) -> None:
        from anthropic import APIStatusError

        for text in texts:
            if self._stopped.is_set():
                return
            most = len((INSTRUCTIONS + text).encode()) // _BYTES_PER_TOKEN + _MOST_OUTPUT_TOKENS
            if self.usage.total + most > self._settings.llm_token_budget:
                self.problems.append(f"the budget of {self._settings.llm_token_budget:,} tokens was reached")
                return
            try:
                self._ask_one(client, text)
            except APIStatusError as error:
                self.problems.append(f"the API answered {error.status_code}")
                return
            except Exception as error:  # Only the type is told: an error's text may quote the request and its key.
                self.problems.append(f"the API could not be reached or read ({type(error).__name__})")
                return

    def _send(self, client: Anthropic, text: str) -> Message:
        """Ask at low effort, since at the default a model can spend the whole output limit on thinking."""
        from anthropic import BadRequestError

        output: OutputConfigParam = {"format": {"type": "json_schema", "schema": SCHEMA}}
        if self._model_takes_effort:
            output["effort"] = "low"
        try:
            return client.messages.create(
                model=self._settings.llm_model,
                max_tokens=_MOST_OUTPUT_TOKENS,
                system=INSTRUCTIONS,
                messages=[{"role": "user", "content": text}],
                output_config=output,
            )
        except BadRequestError as error:
            if not (self._model_takes_effort and "effort" in error.message):
                raise
        self._model_takes_effort = False
        return self._send(client, text)

    def _ask_one(self, client: Anthropic, text: str) -> None:
        message = self._send(client, text)
        if self._stopped.is_set():
            return
        self.usage.requests += 1
        self.usage.input_tokens += message.usage.input_tokens + (message.usage.cache_creation_input_tokens or 0)
        self.usage.cached_input_tokens += message.usage.cache_read_input_tokens or 0
        self.usage.output_tokens += message.usage.output_tokens
        if message.stop_reason != "end_turn":
            self.problems.append(_STOPS.get(message.stop_reason or "", "an answer did not come to its end"))
            return
        reply = "".join(block.text for block in message.content if block.type == "text").encode(errors="replace")
        try:
            msgspec.json.decode(reply, type=Reply)
        except msgspec.DecodeError:
            self.problems.append("an answer was not in the form that was asked for")
        else:
            self.replies[text] = reply
