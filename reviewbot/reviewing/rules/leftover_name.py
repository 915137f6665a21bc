from reviewbot.reviewing.rule import Rule


class LeftoverName(Rule, frozen=True):
    """Still holds a [name that outlived its definition](findings.md#leftovers)."""

    name = "leftover-name"

    verb: str
    written: str

    def explain(self) -> str:
        return f"still {self.verb} `{self.written}`"
