"""Sentence vectors from an ONNX model run in this process, cached by the model and the text."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from reviewbot.reviewing.rank.model_files import ModelError, ModelFiles

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

Vectors = NDArray[np.float32]
DOCUMENT_TOKENS = 128
_CACHE_KIND = "vector"
_CHARACTERS_PER_TOKEN = 12
"""Texts are cut at this many characters a token, which is above any average, to save the tokenizer work."""


class VectorCache(Protocol):
    def get(self, kind: str, keys: Iterable[str]) -> dict[str, bytes]: ...

    def put(self, kind: str, values: Mapping[str, bytes]) -> None: ...


class Embedder:
    """Turns texts into vectors. The model is loaded only if some text is not in the cache."""

    def __init__(self, model: ModelFiles, cache: VectorCache | None = None, threads: int = 1) -> None:
        self.identity = model.identity
        self.embedded = 0
        """How many texts were run through the model, and not found in the cache."""
        self._model = model
        self._cache = cache
        self._threads = threads

    def embed(self, texts: Sequence[str], tokens: int = DOCUMENT_TOKENS) -> Vectors:
        """Return one row of unit length for each text, so that a dot product is a cosine."""
        cut = [text[: tokens * _CHARACTERS_PER_TOKEN] for text in texts]
        keys = [
            hashlib.sha256(f"{self.identity}\0{tokens}\0{text}".encode(errors="replace")).hexdigest() for text in cut
        ]
        known = self._cache.get(_CACHE_KIND, keys) if self._cache else {}
        missing = {key: text for key, text in zip(keys, cut, strict=True) if key not in known}
        fresh = {key: self._run(text, tokens).tobytes() for key, text in missing.items()}
        if self._cache and fresh:
            self._cache.put(_CACHE_KIND, fresh)
        known |= fresh
        return np.array([np.frombuffer(known[key], np.float32) for key in keys], np.float32)

    def _run(self, text: str, tokens: int) -> Vectors:
        """Embed one text. A quantised model scales by the whole batch, so batching would alter each vector."""
        from tokenizers import Truncation

        tokenizer, session = self._runtime
        ids = np.array([tokenizer.encode(text, padding=None, truncation=Truncation(tokens)).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        try:
            output = session.run(None, {wanted.name: inputs[wanted.name] for wanted in session.get_inputs()})[0][0]
        except Exception as error:  # onnxruntime's errors share no base class.
            raise self._model_error(error) from None
        mean: Vectors = (output.mean(axis=0) if output.ndim > 1 else output).astype(np.float32)
        self.embedded += 1
        return mean / np.float32(np.linalg.norm(mean) or 1)

    @cached_property
    def _runtime(self) -> tuple[CompiledTokenizer, Any]:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        try:
            import onnxruntime
            from tokenizers import Tokenizer

            onnxruntime.set_default_logger_severity(3)
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = self._threads
            options.enable_cpu_mem_arena = False
            tokenizer = Tokenizer.from_file(str(self._model.tokenizer)).compile()
            weights = str(self._model.weights)
            return tokenizer, onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        except Exception as error:
            raise self._model_error(error) from None

    def _model_error(self, error: Exception) -> ModelError:
        return ModelError(
            f"The embedding model in {self._model.tokenizer.parent} cannot be run ({type(error).__name__}).",
            "Delete that folder to download it again, or name another model.",
        )
