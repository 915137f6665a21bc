"""Which lines a review calls stale. Beside each stands a near miss that must stay quiet."""

import pytest

from reviewbot import pipeline
from reviewbot.config import Settings

CHARGE = "def charge_card(card, amount):\n    return card.pay(amount) + 1\n"
RENAMED = CHARGE.replace("charge_card", "bill_card")
GATEWAY = "class Gateway:\n    def {}(self, card):\n        return card.pay() + 1\n\n    def close(self): ...\n"


def review(repo, base, head, **settings):
    first = repo.commit(base)
    return pipeline.review(repo.open(), first, repo.commit(head), Settings(embeddings=False, **settings))


def stale(repo, base, head, **settings):
    return [
        f"{mention.path}:{mention.line}" for mention in review(repo, base, head, **settings).mentions if mention.stale
    ]


def check(repo, code, changed, path, text):
    """The stale lines are those that end in ` !`."""
    lines = text.strip("\n").split("\n")
    written = "".join(line.removesuffix(" !") + "\n" for line in lines).encode()
    expected = [f"{path}:{at}" for at, line in enumerate(lines, 1) if line.endswith(" !")]
    assert stale(repo, {**code, path: written}, changed) == expected


def test_a_renamed_function_lives_on_in_markdown(repo):
    text = """
# Paying
Call `charge_card` once. !
Or `pay.charge_card(card, 1)`. !
Not `recharge_card`, `other.Thing.charge_card` or --charge_card, nor https://example.com/charge_card.
`charge_card` is now `bill_card`.
```python
from pay import charge_card !
charge_card(card, 1) !
```
## Changelog
Added `charge_card`.
"""
    check(repo, {"pay.py": CHARGE}, {"pay.py": RENAMED}, "README.md", text)


def test_a_mention_names_the_change_and_quotes_the_line(repo):
    (mention,) = review(repo, {"pay.py": CHARGE, "a.md": "Use `charge_card`.\n"}, {"pay.py": RENAMED}).mentions
    assert (mention.changed, mention.text, mention.ingested) == ("pay.py::bill_card", "Use `charge_card`.", False)


def test_a_common_word_is_stale_only_where_its_owner_is_known(repo):
    text = """
.. currentmodule:: pay

Use ``get`` or ``get()`` or ``dict.get``.
Use :meth:`~Gateway.get`. !

.. class:: Gateway

   .. method:: get(card) !

   .. versionchanged:: 2.0
      :meth:`get` is quicker.

::

    g = Gateway()
    g.get(card) !
    options.get("a")
"""
    check(repo, {"pay.py": GATEWAY.format("get")}, {"pay.py": GATEWAY.format("take")}, "docs/api.rst", text)


@pytest.mark.parametrize("path", ["CHANGELOG.md", "docs/releases/1.0.md", "HISTORY.rst", "docs/release-notes.md"])
def test_what_describes_the_past_is_left_alone(repo, path):
    assert review(repo, {"pay.py": CHARGE, path: "Added ``charge_card``.\n"}, {"pay.py": RENAMED}).mentions == []


def test_what_the_change_mends_or_explains_is_not_stale(repo):
    base = {"pay.py": CHARGE, "a.md": "Use `charge_card`.\n\nAnd `charge_card`.\n"}
    head = {"pay.py": RENAMED, "a.md": "Use `bill_card`.\n\n`charge_card` was removed.\n\nAnd `charge_card`.\n"}
    assert stale(repo, base, head) == ["a.md:5"]


@pytest.mark.parametrize(
    ("shim", "expected"),
    [
        ("charge_card = bill_card\n", ["a.md:1"]),
        ("charge_card = deprecated(bill_card)\n", ["a.md:1"]),
        ("@deprecated\ndef charge_card(card, amount):\n    return bill_card(card, amount)\n", ["a.md:1"]),
        ("def __getattr__(name): ...\n", ["a.md:1"]),
        ("charge_card = retrying(bill_card)\n", []),
        ("charge_card = Field(bill_card, deprecation_reason=None)\n", []),
        ("def charge_card(card, amount):\n    return bill_card(card, amount)\n", []),
        ("from elsewhere import charge_card\n", []),
    ],
)
def test_an_old_name_is_stale_if_it_is_kept_only_for_compatibility(repo, shim, expected):
    assert stale(repo, {"pay.py": CHARGE, "a.md": "`pay.charge_card`\n"}, {"pay.py": RENAMED + shim}) == expected


def test_a_name_that_is_now_loaded_lazily_is_not_stale(repo):
    base = {"shop/__init__.py": CHARGE + "X = 1\n", "a.md": "`shop.charge_card`\n"}
    assert stale(repo, base, {"shop/__init__.py": "X = 1\ndef __getattr__(name): ...\n", "shop/pay.py": CHARGE}) == []


@pytest.mark.parametrize("alias", ["", "Gateway = Till\n"])
def test_the_methods_of_a_renamed_class_are_still_right(repo, alias):
    text = """
.. class:: pay.Gateway !

   .. method:: settle(card)

::

    gateway = pay.Gateway() !
    gateway.settle(card)
"""
    code = GATEWAY.format("settle")
    check(repo, {"pay.py": code}, {"pay.py": code.replace("Gateway", "Till") + alias}, "a.rst", text)


def test_a_heading_or_a_reference_says_whose_members_follow(repo):
    text = """
## `Gateway`
* `.get(card)` !
* `other().get(card)`
### Notes
Call `.get()`. !
## Caches
Call `.get()`.

::: pay.Gateway
    options:
      members:
        - close
        - get !
"""
    check(repo, {"pay.py": GATEWAY.format("get")}, {"pay.py": GATEWAY.format("take")}, "a.md", text)


def test_the_title_of_a_cross_reference(repo):
    check(repo, {"pay.py": CHARGE}, {"pay.py": RENAMED}, "a.rst", ":ref:`charge_card <a>` !\n:ref:`a <charge_card>`")


@pytest.mark.parametrize("path", ["docs/adr/0001-retries.md", "proposals/retries.md", "pep-0008.rst"])
def test_a_record_is_mentioned_and_never_stale(repo, path):
    found = review(repo, {"pay.py": CHARGE, path: "Keep ``charge_card``.\n"}, {"pay.py": RENAMED}).mentions
    assert [(mention.path, mention.stale) for mention in found] == [(path, False)]


def test_a_moved_function_is_stale_only_under_its_old_path(repo):
    code = {"shop/__init__.py": "from .pay import charge_card\n", "shop/pay.py": CHARGE + "X = 1\n"}
    moved = {"shop/__init__.py": "from .bill import charge_card\n", "shop/pay.py": "X = 1\n", "shop/bill.py": CHARGE}
    check(repo, code, moved, "a.md", "`shop.pay.charge_card` !\n`shop.charge_card`\n`charge_card`")


def test_a_renamed_module(repo):
    text = ":mod:`shop.pay` !\n``shop.pay.charge_card`` !\n``charge_card`` and ``pay.later``"
    check(repo, {"shop/pay.py": CHARGE}, {"shop/pay.py": None, "shop/bill.py": CHARGE}, "a.rst", text)


def test_what_leans_on_an_import_is_mended_with_it(repo):
    text = "```python\nfrom shop.pay import charge_card !\npay = charge_card(card, 1)\n```"
    check(repo, {"shop/pay.py": CHARGE}, {"shop/pay.py": None, "shop/bill.py": CHARGE}, "a.md", text)


def test_a_method_that_moves_to_a_base_class_is_still_right(repo):
    code = GATEWAY.format("settle")
    moved = code.replace("Gateway", "Base") + "class Gateway(Base):\n    size = 1\n"
    assert stale(repo, {"pay.py": code, "a.md": "`gateway.settle(card)`, `Gateway.settle`\n"}, {"pay.py": moved}) == []


def test_a_package_of_a_workspace_is_imported_by_its_name(repo):
    code = "export function chargeCard(a: number) { return a + 1 }\n"
    files = {"libs/a/package.json": '{"name": "@shop/pay"}', "libs/a/src/index.ts": code}
    text = "```ts\nimport {chargeCard} from '@shop/pay' !\nchargeCard(1) !\nimport {chargeCard} from 'other'\n```"
    check(repo, files, {"libs/a/src/index.ts": code.replace("charge", "bill")}, "a.md", text)


def test_a_new_required_parameter(repo):
    text = """
`charge_card(card, amount)` !
`charge_card()` and `charge_card(card, ...)` and `charge_card`
```python
charge_card(card, f(1, 2)) !
charge_card(card, 1, "EUR")
charge_card(card, **options)
charge_card(wrong_already)
```
"""
    check(repo, {"pay.py": CHARGE}, {"pay.py": CHARGE.replace("amount):", "amount, currency):")}, "a.md", text)


def test_a_renamed_parameter(repo):
    text = """
.. function:: pay.charge_card(card, amount) !

   :param card: which
   :param amount: how much !

   The ``amount`` is in cents. !

.. function:: pay.refund(amount)

   The ``amount`` is in cents::

      charge_card(card, amount)
      charge_card(
          card,
          amount=1, !
      )
"""
    code = CHARGE + "def refund(amount): ...\n"
    check(repo, {"pay.py": code}, {"pay.py": code.replace("amount", "cents", 2)}, "a.rst", text)


def test_an_optional_parameter_outdates_only_a_signature(repo):
    text = "```python\ndef charge_card(card, amount): ... !\ncharge_card(card, 1)\n```"
    check(repo, {"pay.py": CHARGE}, {"pay.py": CHARGE.replace("amount):", "amount, tip=0):")}, "a.md", text)


def test_a_constructor_is_written_as_its_class(repo):
    code = "class Gateway:\n    def __init__(self, key): ...\n"
    check(repo, {"pay.py": code}, {"pay.py": code.replace("key", "key, url")}, "a.md", "`Gateway(key)` !\n`Gateway`")


def test_an_example_that_overrides_a_renamed_hook(repo):
    text = """
```python
class Mine(pay.Gateway):
    def before(self, card): ... !
class Other(Thread):
    def before(self, card): ...
```
"""
    check(repo, {"pay.py": GATEWAY.format("before")}, {"pay.py": GATEWAY.format("prior")}, "a.md", text)


@pytest.mark.parametrize(
    ("path", "code", "example"),
    [
        ("pay.ts", "export function NAME(a: number) { return a + 1 }\n", "```ts\nawait chargeCard(1) !\n```"),
        ("pay.js", "export function $NAME(a) { return a + 1 }\n", "`$chargeCard()` !\n`chargeCard()`"),
        ("pay/pay.go", "package pay\n\nfunc NAME(a int) int { return a + 1 }\n", "```go\npay.chargeCard(1) !\n```"),
        ("a/Pay.java", "package a;\nclass Pay { int NAME(int a) { return a + 1; } }\n", "`Pay#chargeCard` !"),
        ("src/pay.rs", "pub fn NAME(a: u8) -> u8 { a + 1 }\n", "`pay::chargeCard` !"),
    ],
)
def test_other_languages(repo, path, code, example):
    check(repo, {path: code.replace("NAME", "chargeCard")}, {path: code.replace("NAME", "billCard")}, "a.md", example)


def test_a_new_body_is_mentioned_once_in_each_section_and_is_not_stale(repo):
    base = {"pay.py": CHARGE, "a.md": "# A\n`charge_card`\n`charge_card`\n# B\n`charge_card`\n"}
    found = review(repo, base, {"pay.py": CHARGE.replace("+ 1", "+ 2")}).mentions
    assert [(mention.line, mention.stale) for mention in found] == [(2, False), (5, False)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_document_as_windows_saves_it(repo, encoding):
    text = "Café\r\n====\r\n\r\nUse ``charge_card``.\r\n".encode(encoding)
    assert stale(repo, {"pay.py": CHARGE, "A.RST": text}, {"pay.py": RENAMED}) == ["A.RST:4"]


def test_text_files_are_documents_only_in_a_sphinx_project_and_can_be_excluded(repo):
    names = ["docs/a.txt", "docs/b.txt", "notes.txt", "node_modules/x/README.md"]
    base = {"pay.py": CHARGE, "docs/conf.py": "", **dict.fromkeys(names, "``charge_card``\n")}
    assert stale(repo, base, {"pay.py": RENAMED}, exclude=("b.txt",)) == ["docs/a.txt:1"]


def test_a_document_that_is_too_large_is_a_gap(repo):
    found = review(repo, {"pay.py": CHARGE, "a.rst": "``charge_card``\n" * 99}, {"pay.py": RENAMED}, max_file_bytes=999)
    assert [gap.path for gap in found.gaps] == ["a.rst"]


@pytest.mark.parametrize(("head", "listed"), [(CHARGE.replace("+ 1", "+ 2"), 0), (RENAMED, 31)])
def test_a_name_on_many_pages_is_listed_only_where_they_may_be_stale(repo, head, listed):
    pages = {f"docs/page{number}.md": "Call `charge_card` to pay.\n" for number in range(31)}
    assert len(review(repo, pages | {"pay.py": CHARGE}, {"pay.py": head}).mentions) == listed


@pytest.mark.parametrize(
    ("rest", "expected"),
    [("def f(rows): rows.prefetch_related()\n", []), ('read("prefetch_related")\n', []), ("", ["a.md:1"])],
)
def test_a_bare_name_may_be_that_of_a_librarys_member(repo, rest, expected):
    base = {
        "a.py": "class View:\n    prefetch_related = []\n    size = 1\n",
        "b.py": rest,
        "a.md": "`prefetch_related`\n",
    }
    assert stale(repo, base, {"a.py": "class View:\n    size = 1\n"}) == expected


@pytest.mark.parametrize(("test", "expected"), [("def test_it(app): app.launch_app()\n", []), ("", ["a.md:1"])])
def test_a_bare_name_may_live_on_in_other_code(repo, test, expected):
    base = {"a.py": "launch_app = 2\nx = 1\n", "test_a.py": test, "a.md": "`launch_app`\n"}
    assert stale(repo, base, {"a.py": "x = 1\n"}) == expected
