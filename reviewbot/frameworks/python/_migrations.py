"""What a Django app's migrations say, as far as their words show."""

import ast
from collections.abc import Collection
from posixpath import dirname

from reviewbot.languages.language import Files

_DEFAULTS = {"null": False, "unique": False, "primary_key": False, "max_length": None, "db_column": None}


class Migrations:
    def __init__(self, files: Files, model_path: str, changed: Collection[str]) -> None:
        """Find the migrations of the app that holds a model's file."""
        self._files = files
        every = files.containing("Migration")
        folder = dirname(model_path)
        app = f"/{folder}/".partition("/models/")[0].strip("/")
        self._paths = {path for path in every if dirname(path) == f"{app}/migrations".lstrip("/")}
        self._changed = self._paths.intersection(changed)
        self.exist = bool(self._paths)
        self.are_changed = bool(self._changed)

    def mention(self, model: str, name: str) -> bool:
        """Return whether one migration names both a model and its field."""
        of_model = self._holding(model) | self._holding(model.lower())
        return bool(of_model if name == model else of_model & self._holding(name))

    def remove(self, name: str) -> bool:
        """Return whether a migration may remove or rename a field."""
        return bool(self._holding(name) & (self._changed | self._holding("RemoveField") | self._holding("RenameField")))

    def _holding(self, word: str) -> set[str]:
        return self._paths.intersection(self._files.containing(word))


def column_of(declaration: str) -> dict[str, object]:
    """Return what a field's declaration certainly says about its column. Options that are computed are left out."""
    try:
        call = ast.parse(f"({declaration})", mode="eval").body
    except (SyntaxError, ValueError, RecursionError):
        return {}
    if not isinstance(call, ast.Call) or not all(keyword.arg for keyword in call.keywords):
        return {}
    *qualifiers, name = ast.unparse(call.func).split(".")
    if name[:1].islower() or any(qualifier[:1].isupper() for qualifier in qualifiers):
        return {}  # A helper makes the field.
    column: dict[str, object] = {"type": name}
    given = {keyword.arg: keyword.value for keyword in call.keywords}
    for option, default in _DEFAULTS.items():
        value = given.get(option, ast.Constant(default))
        if isinstance(value, ast.Constant):
            column[f"`{option}`"] = value.value
    return column
