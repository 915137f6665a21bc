"""What a file's expressions spell, which needs no look-up."""

from reviewbot.facts import NONE, Apply, Call, Expression, Member, Name, Role, Site
from reviewbot.languages.records import Records

_CALL = Role.CALL


class Speller:
    def __init__(self, expressions: Records[Expression]) -> None:
        self.expressions = expressions

    @staticmethod
    def span(site: Site) -> tuple[int, int, int, int]:
        """Return the line, column, end line and end column of a site's name. It is empty where none is written."""
        column = site.column + site.name_offset
        return site.line, column, site.line, column + site.name_length

    def subject(self, site: Site) -> int:
        """Return the expression that names what a site is about: a call's callee, less any type arguments."""
        index = site.expression
        written = self.expressions[index]
        if type(written) is Call and site.role is _CALL:
            if (index := written.callee) == NONE:
                return NONE
            written = self.expressions[index]
        return self.without_type_arguments(index) if type(written) is Apply else index

    def without_type_arguments(self, index: int) -> int:
        while index != NONE and type(applied := self.expressions[index]) is Apply:
            index = applied.generic
        return index

    def spelling(self, index: int) -> str:
        """Return the last name that an expression spells, or "" if it is no `Name` or `Member`."""
        expression = self.expressions[index] if index != NONE else None
        return expression.name if type(expression) is Name or type(expression) is Member else ""
