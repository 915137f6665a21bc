"""What `--fix` writes in Python, and what it leaves."""

from tests.support.fixes import check_fixes


def test_rename_follows_a_reexport_and_its_list_of_names():
    check_fixes("""
        #- pay/core.py
        - def charge(card): return card
        + def bill(card): return card
        #- pay/__init__.py
        < from .core import charge
        < __all__ = ["charge"]
        > from .core import bill
        > __all__ = ["bill"]
        #- job.py
        import pay
        < from pay import charge as charge
        > from pay import bill as bill
        def run(charge): return charge(1)
        < print(charge(1), charge(2), pay.charge(3), dict(charge="charge"))
        > print(bill(1), bill(2), pay.bill(3), dict(charge="charge"))
    """)


def test_rename_is_refused_where_the_new_name_is_taken():
    check_fixes("""
        #- pay.py
        - def charge(card): return card
        + def bill(card): return card
        #- job.py
        from pay import charge
        def run(bill): return charge(bill)
    """)


def test_similar_function_is_no_rename():
    check_fixes("""
        #- pay.py
        - def is_less(a, b): return a < b
        + def is_more(a, b): return a > b
        #- job.py
        from pay import is_less
    """)


def test_rename_with_a_new_body_is_known_from_the_authors_own_edit():
    check_fixes("""
        #- pay.py
        - def charge(card): return card
        + def bill(card):
        +     assert card.valid
        +     return card.total
        #- one.py
        import pay
        - pay.charge(1)
        + pay.bill(1)
        #- two.py
        import pay
        < pay.charge(2)
        > pay.bill(2)
    """)


def test_rename_that_leaves_the_call_invalid_is_not_offered():
    check_fixes("""
        #- pay.py
        - def charge(card): return card
        + def bill(card, currency): return card
        #- one.py
        import pay
        - pay.charge
        + pay.bill
        #- two.py
        from pay import charge
        charge(2)
    """)


def test_moved_function_leaves_its_import():
    check_fixes("""
        #- pay/__init__.py
        #- pay/core.py
        def refund(card): ...
        - def charge(card): return card
        #- pay/cards.py
        + def charge(card): return card
        #- pay/near.py
        < from .core import charge, refund
        > from .core import refund
        > from .cards import charge
        charge(1)
        #- long.py
        from pay.core import (
        <     charge as bill,
            refund,
        )
        > from pay.cards import charge as bill
        #- qualified.py
        from pay import core
        > from pay import cards
        < core.charge(core.refund(1))
        > cards.charge(core.refund(1))
    """)


def test_moved_module_in_every_form_of_import():
    check_fixes("""
        #- pay/__init__.py
        #- pay/core.py -> pay/cards.py
        def charge(card): return card
        #- a.py
        < import pay.core
        < pay.core.charge(1)
        > import pay.cards
        > pay.cards.charge(1)
        #- b.py
        < from pay import core
        < core.charge(1)
        > from pay import cards
        > cards.charge(1)
        #- c.py
        < from pay import core
        > from pay import cards as core
        cards = core.charge(1)
        #- d.py
        < from pay.core import *
        > from pay.cards import *
        charge(1)
    """)


def test_users_of_a_mended_reexport_stay_as_they_are():
    check_fixes("""
        #- pay/__init__.py
        < from .core import charge
        > from .cards import charge
        #- pay/core.py -> pay/cards.py
        def charge(card): return card
        #- job.py
        from pay import charge
        charge(1)
    """)


def test_function_that_left_its_file_is_imported():
    check_fixes("""
        #- pay.py
        > from cards import charge
        >
        - def charge(card): return card
        def run(): return charge(1)
        #- cards.py
        + def charge(card): return card
    """)


def test_import_that_would_close_a_cycle_is_not_written():
    check_fixes("""
        #- pay.py
        - def charge(card): return card
        def run(): return charge(1)
        #- cards.py
        + from pay import run
        + def charge(card): return card
    """)


def test_renamed_method_and_field():
    check_fixes("""
        #- pay.py
        from dataclasses import dataclass
        @dataclass
        class Card:
            owner: str
        -     number: int
        +     digits: int
        -     def charge(self): return self.owner
        +     def bill(self): return self.owner
        #- job.py
        from pay import Card
        < card = Card("a", number=1)
        < print(card.number, card.charge())
        > card = Card("a", digits=1)
        > print(card.digits, card.bill())
    """)


def test_all_faults_of_a_call_are_mended_together():
    check_fixes("""
        #- net.py
        - def get(url, tries=1, wait=1, mode='r'): return url, tries, wait, mode
        + def get(url, *, tries=1, timeout=1, mode): return url, tries, timeout, mode
        #- job.py
        from net import get
        < get("a", 2, wait=3)
        > get("a", tries=2, timeout=3, mode="r")
        get(
            "a",  # The address
        >     mode="r",
        )
    """)


def test_other_parameter_in_the_same_place_is_no_rename():
    check_fixes("""
        #- net.py
        - def get(url, wait=1): return sleep(wait) or url
        + def get(url, verbose=1): return [url] * verbose
        #- job.py
        from net import get
        get("a", wait=3)
    """)


def test_keyword_with_another_unit_is_no_rename():
    check_fixes("""
        #- net.py
        - def get(url, seconds=1): return url, seconds
        + def get(url, millis=1000): return url, millis
        #- job.py
        from net import get
        get("a", seconds=3)
    """)


def test_default_that_is_no_literal_is_not_passed():
    check_fixes("""
        #- net.py
        LIMIT = 3
        - def get(url, tries=LIMIT): ...
        + def get(url, tries): ...
        #- job.py
        from net import get
        get("a")
    """)


def test_suppressed_break_is_left():
    check_fixes("""
        #- net.py
        - def get(url, tries=1): ...
        + def get(url, tries): ...
        #- job.py
        from net import get
        get("a")  # reviewbot: ignore
        < get("b")
        > get("b", tries=1)
    """)


def test_path_in_a_string_follows_a_rename_but_not_a_move():
    check_fixes("""
        #- pay.py
        - def charge(card): return card
        + def bill(card): return card
        - def refund(card): return -card
        #- cards.py
        + def refund(card): return -card
        #- test_pay.py
        from unittest.mock import patch
        < @patch("pay.charge")
        > @patch("pay.bill")
        @patch("pay.refund")
        def test_pay(one, two): ...
    """)


def test_default_that_the_function_no_longer_handles_is_not_passed():
    check_fixes("""
        #- net.py
        - def get(url, folder=None): return url, folder or "."
        + def get(url, folder): return url, folder
        - def put(url, folder: str | None = None): ...
        + def put(url, folder: str): ...
        #- job.py
        from net import get, put
        get("a")
        put("a")
    """)


def test_dropped_default_of_a_field_is_passed():
    check_fixes("""
        #- pay.py
        from dataclasses import dataclass
        @dataclass
        class Card:
        -     kind: str = "debit"
        +     kind: str
        #- job.py
        from pay import Card
        < Card()
        > Card(kind="debit")
    """)
