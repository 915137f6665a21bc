"""Where the embedding model is: a folder, the Hugging Face cache or, the first time only, the hub."""

import os
from pathlib import Path
from typing import NamedTuple

from reviewbot import extras
from reviewbot.errors import MissingExtraError, ReviewbotError

_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
"""In order of preference."""
_PINNED_REVISIONS = {"Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9"}
"""The default model's commit, so that no upload to the hub changes a ranking. Other models follow `main`."""
_HUB_SECONDS = 5


class ModelError(ReviewbotError):
    """The embedding model cannot be had or cannot be run."""


class ModelFiles(NamedTuple):
    tokenizer: Path
    weights: Path
    identity: str
    """The model's name and revision. Vectors of different identities cannot be compared."""


def find_model(name: str) -> ModelFiles | None:
    """Return the model if it is on this machine, without using the network."""
    folder = Path(name).expanduser()
    if _is_folder_name(name):
        found = _in_folder(folder, "")
        if found is None:
            return None
        status = found.weights.stat()
        return found._replace(identity=f"{folder.resolve()}@{status.st_size}-{status.st_mtime_ns}")
    repository = _hub_cache() / f"models--{name.replace('/', '--')}"
    try:
        revision = _PINNED_REVISIONS.get(name) or (repository / "refs" / "main").read_text(encoding="ascii").strip()
    except (OSError, ValueError):
        return None
    return _in_folder(repository / "snapshots" / revision, f"{name}@{revision}")


def require_runtime() -> None:
    if not extras.installed("huggingface_hub", "numpy", "onnxruntime", "tokenizers"):
        raise ModelError(*MissingExtraError("The embedding model", "embeddings").args)


def get_model(name: str) -> ModelFiles:
    """Return the model, and download it first if need be."""
    require_runtime()
    if found := find_model(name):
        return found
    if not _is_folder_name(name):
        _download(name)
    if found := find_model(name):
        return found
    raise ModelError(
        f"The embedding model {name} lacks {_TOKENIZER} or ONNX weights.",
        f"Name a hub model or a folder that has {_TOKENIZER} and one of: {', '.join(_WEIGHTS)}.",
    )


def _is_folder_name(name: str) -> bool:
    """Return whether `name` is a path. `owner/name` is not, so the reviewed repository cannot supply a model."""
    return name.startswith((".", "~")) or Path(name).is_absolute()


def _in_folder(folder: Path, identity: str) -> ModelFiles | None:
    weights = next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)
    return ModelFiles(folder / _TOKENIZER, weights, identity) if weights and (folder / _TOKENIZER).is_file() else None


def _hub_cache() -> Path:
    """Return huggingface_hub's cache folder. Importing that package would take a third of a warm review's time."""
    environment = os.environ
    home = environment.get("HF_HOME") or os.path.join(environment.get("XDG_CACHE_HOME", "~/.cache"), "huggingface")
    cache = environment.get("HF_HUB_CACHE") or environment.get("HUGGINGFACE_HUB_CACHE") or os.path.join(home, "hub")
    return Path(os.path.expandvars(os.path.expanduser(cache)))


def _download(name: str) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    import logging

    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import EntryNotFoundError

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    revision = _PINNED_REVISIONS.get(name)
    try:
        # A download retries for minutes where there is no network. This asks once.
        get_hf_file_metadata(hf_hub_url(name, _TOKENIZER, revision=revision), timeout=_HUB_SECONDS)
        hf_hub_download(name, _TOKENIZER, revision=revision, cache_dir=_hub_cache())
        for weights in _WEIGHTS:
            try:
                hf_hub_download(name, weights, revision=revision, cache_dir=_hub_cache())
            except EntryNotFoundError:
                continue
            return
    except Exception as error:  # The hub's client raises its HTTP library's errors as well as its own.
        raise ModelError(
            f"The embedding model {name} could not be downloaded ({type(error).__name__}).",
            "Run once with a network, or set REVIEWBOT_EMBEDDING_MODEL to the absolute path of a folder that holds it.",
        ) from None
