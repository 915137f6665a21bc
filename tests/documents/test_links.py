"""Which symbol a name in a document means, and what is not done again after an edit."""

from contextlib import contextmanager

import pytest

from reviewbot.config import Settings
from reviewbot.documents import edges
from reviewbot.documents.library import Library
from reviewbot.documents.linker import Linker
from reviewbot.documents.similar import guesses
from reviewbot.index import Index
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.graph.model import Edge
from reviewbot.reviewing.rank.embeddings import Embedder
from reviewbot.reviewing.rank.model_files import ModelError, get_model

CODE = {
    "shop/__init__.py": "from .pay import Gateway, charge_card\n",
    "shop/pay.py": """
        retry_limit = 3
        shop_plugins = []
        def charge_card(card, amount): ...
        def refund(card): ...
        def render(): ...
        def get(): ...
        def send_mail(): ...
        class XML: ...
        class Gateway:
            def get(self): ...
            def render(self): ...
            def settle_batch(self): ...
        class Bank(Gateway):
            def settle_batch(self): ...
    """,
    "shop/mail.py": "def send_mail(): ...\n",
    "shop/json.py": "def dumps(): ...\n",
    "tests/conftest.py": "shop_plugins = []\ndef make_card(): ...\n",
    "flow-typed/dom.js": "class FormData {}\n",
}


@contextmanager
def library_of(repo, files):
    repo.commit(files)
    with repo.open() as opened, Index(opened, Settings()) as index:
        snapshot = opened.snapshot("HEAD")
        yield Library(index, Graph(index.files(snapshot)), snapshot)


def links(library):
    return [row for row in edges.export(library) if isinstance(row, Edge) and row.type == "MENTIONS"]


def check(repo, path, text):
    """After ` -> `, a line lists the symbols that it mentions."""
    rows = [line.partition(" -> ") for line in text.strip("\n").split("\n")]
    with library_of(repo, {**CODE, path: "".join(f"{row[0]}\n" for row in rows).encode()}) as library:
        found = [(edge.line, edge.target.partition("::")[2]) for edge in links(library)]
    assert found == [(at, name) for at, row in enumerate(rows, 1) for name in row[2].split()]


def test_code_spans_and_prose(repo):
    text = """
`charge_card`, or charge_card. -> charge_card charge_card
`refund()` and `retry_limit` -> refund retry_limit
`Gateway.get` -> Gateway Gateway.get
`shop.mail.send_mail` -> send_mail
`settle_batch` means the one that is overridden. -> Gateway.settle_batch
`gateway.settle_batch()` -> Gateway.settle_batch
"""
    check(repo, "a.md", text)


def test_what_is_no_mention(repo):
    text = """
Common words: get, `get`, `get()`, a refund, `refund`, the refund(s), a Gateway, `XML`.
Two things: `send_mail`, `render()`.
Not the project's: `make_card`, `shop_plugins`, `FormData`, `json.dumps`, `Other.charge_card`.
No names: charge_card.py, docs/charge_card, [a](charge_card), --charge_card.

<!-- `charge_card` -->
"""
    check(repo, "a.md", text)


def test_examples_know_their_imports_and_variables(repo):
    text = """
```python
from shop import Gateway as G -> <module> Gateway
g = G()
g.get() -> Gateway.get
other.get("charge_card")
from elsewhere import charge_card
charge_card()
```
```sh
retry_limit=1 run shop.pay.refund -> refund
```
"""
    check(repo, "a.md", text)


def test_sphinx_roles_and_directives(repo):
    text = """
.. module:: shop.pay -> <module>

:func:`get`, :py:meth:`~Gateway.get` -> get Gateway Gateway.get
:func:`it <shop.mail.send_mail>` -> send_mail
:func:`send_mail` -> send_mail
:ref:`charge_card`

.. autoclass:: Bank -> Bank

   .. automethod:: get -> Gateway.get

.. A comment on ``charge_card``.
"""
    check(repo, "a.rst", text)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "# Pay\n\n## Cards\n\n`charge_card`\n"),
        ("a.rst", "Pay\n===\n\nCards\n-----\n\n``charge_card``\n"),
    ],
)
def test_a_link_starts_at_its_section(repo, path, text):
    with library_of(repo, {**CODE, path: text}) as library:
        (edge,) = links(library)
        assert (edge.source, edges.node(library, edge.source).kind) == (f"{path}::Pay.Cards", "section")
        assert edges.from_node(library, edge.source) == [edge]
        assert edges.to_symbol(library, library.graph.definitions(edge.target)[0]) == [edge]


def test_only_changed_sections_are_linked_again(repo, monkeypatch):
    text = "# A\n`charge_card`\n# B\n`retry_limit`\n"
    with library_of(repo, {**CODE, "a.md": text}) as library:
        links(library)
    asked, link = [], Linker.link
    monkeypatch.setattr(Linker, "link", lambda self, citation: asked.append(citation.name) or link(self, citation))
    with library_of(repo, {"a.md": text.replace("# A\n", "# A\nMore.\n")}) as library:
        assert [edge.line for edge in links(library)] == [3, 5]
    assert asked == ["charge_card"]
    with library_of(repo, {"shop/pay.py": "retry_limit = 1\n"}) as library:
        assert [edge.line for edge in links(library)] == [5]


def test_links_by_similarity_are_guesses_and_only_changed_sections_are_embedded_again(repo):
    try:
        model = get_model(Settings().embedding_model)
    except ModelError as error:
        pytest.skip(error.cause)
    code = "def charge_credit_card(card, amount):\n    return card.pay(amount)\ndef paint_card(colour): ...\n"
    text = "# Paying\nWe charge the credit card for the amount.\n# Birthdays\nSend your aunt a card once a year.\n"
    for files, embedded in (({"pay.py": code, "a.md": text}, 4), ({"a.md": text.replace("aunt", "uncle")}, 1)):
        with library_of(repo, files) as library:
            embedder = Embedder(model, library.index.store)
            found = [(edge.source, edge.target, edge.ambiguous) for edge in guesses(library, embedder)]
            assert (found, embedder.embedded) == ([("a.md::Paying", "pay.py::charge_credit_card", True)], embedded)
            assert links(library) == []
