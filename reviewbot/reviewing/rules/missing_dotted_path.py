from reviewbot.reviewing.rule import BreakRule


class MissingDottedPath(BreakRule, frozen=True):
    """Loads something that is gone, by a dotted path in a string or a setting.

    The path may be only a label, such as a logger's name.
    """

    name = "missing-dotted-path"
    roles = frozenset()

    path: str

    def explain(self) -> str:
        return f"names `{self.path}`, which no longer exists"
