"""Django's and Jinja's templates. They are of Python's family, since they use its members."""

from msgspec.structs import replace
from tree_sitter import Parser, Tree

from reviewbot.languages.language import Language
from reviewbot.languages.python import TRAITS
from reviewbot.languages.python.modules import PythonModules, is_test_file
from reviewbot.languages.template.extract import extract


def parse(source: bytes) -> Tree:
    """Return a tree that holds the text in a few large tokens, for fingerprints. The extractor reads the text."""
    from reviewbot.languages.tags.language import pack_grammar

    return Parser(pack_grammar("embeddedtemplate")).parse(source)


LANGUAGES = {
    "template": Language(
        name="template",
        family="python",
        traits=replace(
            TRAITS,
            names=replace(TRAITS.names, star_skips_prefix=""),
            members=replace(TRAITS.members, dynamic_members=False, absent_members_are_null=True, reading_calls=True),
        ),
        parse=parse,
        extract=extract,
        modules=PythonModules,
        is_test_file=is_test_file,
        is_template=True,
    )
}
