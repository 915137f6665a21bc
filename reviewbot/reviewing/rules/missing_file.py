from reviewbot.reviewing.rule import BreakRule


class MissingFile(BreakRule, frozen=True):
    """Runs, reads, copies or renders a file that was moved or deleted.

    It checks first, or a build or a library may supply the file.
    """

    name = "missing-file"
    roles = frozenset()

    path: str

    def explain(self) -> str:
        return f"needs `{self.path}`, which no longer exists"
