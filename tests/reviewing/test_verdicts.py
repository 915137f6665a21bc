"""Who is blamed, how surely, and how far a change is followed."""

from collections import Counter

import pytest

from reviewbot.reviewing.callers import indirect as impact
from tests.support.reviews import analyse_texts, check_review


def test_a_new_site_that_is_written_for_the_old_form_breaks():
    check_review("""
        #- pay.py
        - def charge(card): ...
        + def charge(card, currency): ...
        - def refund(): ...
        + def again():
        +     charge(1)             # breaks [missing-argument]
        +     refund()              # breaks [missing-name]
        +     charge()              # breaks [missing-argument]: which are required
        #- job.py
        + import pay
        + pay.charge(1)             # breaks [missing-argument]
        + pay.refund()              # breaks [missing-name]
        + pay.charge()              # breaks [missing-argument]: which are required
        + pay.never_existed()       # breaks [missing-name]: does not have
    """)


def test_a_caller_that_moved_to_another_file_is_still_the_same_caller():
    check_review("""
        #- pay.py
        - def charge(card): ...
        + def charge(card, currency): ...
        #- old.py -> new.py
        from pay import charge
        def settle():
            charge(1)               # breaks [missing-argument]
            charge()                # affected
    """)


def test_a_guess_is_likely_to_break_only_if_no_candidate_accepts_it():
    analysis = check_review("""
        #- pay.py
        class Gateway:
        -     def charge(self, card): ...
        +     def charge(self, card, currency): ...
        -     def refund(self, card): ...
        +     def refund(self, card, currency): ...
        class Voucher:
            def refund(self, card): ...
        #- job.py
        def run(gateway, rest):
            gateway.charge(1)       # likely [missing-argument]: if it means `Gateway.charge`
            gateway.charge(*rest)   # ambiguous
            gateway.refund(1)       # ambiguous
            try:
                gateway.charge(1)   # ambiguous
            except TypeError:
                pass
    """)
    assert {finding.verdict for finding in analysis.findings} == {"ambiguous"}
    refund = next(finding for finding in analysis.findings if finding.line == 4)
    assert (refund.candidates, refund.confidence) == (["pay.py::Voucher.refund"], 0.5)


def test_a_guess_at_a_removed_method():
    check_review("""
        #- pay.py
        class Gateway:
            pass
        -     def charge(self, card): ...
        -     def refund(self, card): ...
        class Voucher:
            def refund(self, card): ...
        #- job.py
        def run(gateway):
            gateway.charge(1)       # likely [missing-member]
            gateway.charge()        # ambiguous
            gateway.refund(1)       # ambiguous
    """)


def test_a_decorator_that_cannot_be_read_leaves_a_break_unproven():
    analysis = check_review("""
        #- pay.py
        from vendor import inject
        @inject
        - def charge(card): ...
        + def charge(card, currency): ...
        #- job.py
        from pay import charge
        charge(1)                   # likely: the decorator `inject`
    """)
    assert [finding.verdict for finding in analysis.findings] == ["affected"]


_CHAIN = """
    #- core.py
    def rate():
    -     return 1
    +     return 2
    #- layers.py
    from core import rate           # nothing
    def price():
        return rate()               # affected
    def total():
        return price()              # {}
    def report():
        return total()              # {}
"""


def test_new_behaviour_is_followed_for_as_many_hops_as_are_asked_for():
    check_review(_CHAIN.format("nothing", "nothing"), hops=1)
    check_review(_CHAIN.format("affected", "nothing"))
    last = check_review(_CHAIN.format("affected", "affected"), hops=3).findings[-1]
    assert (last.hops, last.chain) == (3, ["layers.py::total", "layers.py::price"])


def test_a_new_signature_stops_at_its_callers():
    check_review("""
        #- core.py
        - def rate(): ...
        + def rate(day=None): ...
        def price():
            return rate()           # affected
        def total():
            return price()          # nothing
    """)


def test_a_chain_is_as_sure_as_its_weakest_edge_and_ends_at_a_cycle():
    analysis = check_review(
        """
        #- core.py
        class Rates:
            def rate(self):
        -         return total()
        +         return total() + 1
            def price(self):
                return self.rate()          # affected
        def total():
            return Rates().price()          # affected
        """,
        hops=3,
    )
    assert [(finding.hops, finding.confidence) for finding in analysis.findings] == [(1, 0.8), (2, 0.8)]


def test_an_override_is_reached_through_its_base_but_not_through_a_sibling():
    check_review("""
        #- job.py
        class Job:
            def run(self): ...
        class Backup(Job):
            def run(self):
        -         return 1
        +         return 2
        class Cleanup(Job):
            def again(self):
                super().run()       # nothing
        def start(job: Job, cleanup: Cleanup):
            job.run()               # affected: calls `Job.run`, which this overrides
            cleanup.run()           # nothing
    """)


def test_a_change_inside_a_nested_function_is_one_to_the_function_around_it():
    analysis = check_review("""
        #- core.py
        def outer():
            def inner():
        -         return 1
        +         return 2
            return inner
        outer()                     # affected
    """)
    assert [change.symbol for change in analysis.changes] == ["core.py::outer"]


def test_a_hub_is_not_followed_and_that_is_a_gap():
    callers = "".join(f"def caller_{at}(): price()\n" for at in range(impact.HUB_CALLERS + 1))
    base = {"core.py": "def rate(): return 1\n", "use.py": f"from core import rate\ndef price(): rate()\n{callers}"}
    analysis = analyse_texts(base, base | {"core.py": "def rate(): return 2\n"})
    assert [finding.caller for finding in analysis.findings] == ["use.py::price"]
    assert [(gap.path, "`price`" in gap.reason) for gap in analysis.gaps] == [("core.py", True)]


def test_the_limit_on_callers_keeps_the_broken_one():
    base = {"core.py": "def rate(day=1): ...\n", "use.py": "from core import rate\n" + "rate(1)\n" * 9 + "rate()\n"}
    analysis = analyse_texts(base, base | {"core.py": "def rate(day): ...\n"}, max_callers=2)
    assert [(finding.verdict, finding.line) for finding in analysis.findings] == [("breaks", 11), ("affected", 2)]
    assert "2 of 10" in analysis.gaps[0].reason


def test_files_past_the_limit_are_a_gap():
    base = {f"m{at}.py": "def rate(): return 1\n" for at in range(4)}
    analysis = analyse_texts(base, dict.fromkeys(base, "def rate(): return 2\n"), max_changed_files=3)
    assert len(analysis.changes) == 3
    assert [gap.path for gap in analysis.gaps] == ["m3.py"]


def test_a_half_typed_file_is_a_gap_and_removes_nothing():
    analysis = check_review("""
        #- core.py
        - def rate(day):
        + def rate(day:
            return [day for day in
        -         ()]
        #- use.py
        from core import rate
        rate(1)
    """)
    assert not any("removed" in change.kinds for change in analysis.changes)
    assert [(gap.path, gap.reason[:12]) for gap in analysis.gaps] == [("core.py", "syntax error")]


def test_a_changed_program_that_cannot_be_read_is_a_gap_and_data_is_not():
    analysis = analyse_texts({}, {"app.ex": "defmodule App do\nend\n", "data.csv": "1,2\n", "zig": "text\n"})
    assert [gap.path for gap in analysis.gaps] == ["app.ex"]


def test_new_code_behind_overloads_reaches_the_callers_of_each():
    check_review("""
        #- pay.py
        from typing import overload
        @overload
        def charge(card: int): ...
        @overload
        def charge(card: str): ...
        def charge(card):
        -     return 1
        +     return 2
        #- job.py
        from pay import charge
        def one(): charge(1)        # affected
        def other(): charge("a")    # affected
        def further(): one()        # affected
    """)


def test_product_code_that_is_named_like_a_test_has_callers():
    check_review("""
        #- db.py
        - def test_connection(): ...
        + def test_connection(timeout): ...
        #- job.py
        import db
        db.test_connection()        # breaks [missing-argument]
    """)


def test_a_guess_at_a_renamed_method_is_not_explained_by_a_namesake():
    check_review("""
        #- log.py
        class Formatter:
        -     def error(self, item, cause):
        +     def item_error(self, item, cause):
                return f"{item} failed with {cause}"
        class Parser:
            def error(self, message): ...
        #- job.py
        def run(formatter):
            formatter.error(1, 2)  # likely: if it means `Formatter.error`, it calls something that is gone
    """)


def test_what_holds_a_type_may_hold_a_subtype():
    check_review("""
        #- capture.py
        import abc
        class Base(abc.ABC):
        -     def __init__(self, fd): ...
        +     def __init__(self, fd, mode): ...
        +     @abc.abstractmethod
        +     def start(self): ...
        #- use.py
        from capture import Base
        class Fixture:
            def __init__(self, kind: type[Base]):
                self.kind = kind
            def run(self, other: type[Base]):
                self.kind(1)
                other(1)
        -         Base(1)
        +         Base(1, "r")  # breaks [unimplemented]
    """)


def test_an_alias_that_becomes_a_method_is_still_handed_on():
    check_review("""
        #- stream.py
        class Stream:
            def read(self): ...
        -     readlines = read
        +     def readlines(self): ...
        #- use.py
        from stream import Stream
        def check(stream: Stream, expect):
            expect(stream.readlines)  # affected
    """)


def test_a_guess_at_a_member_of_a_removed_type_is_not_likely_to_break():
    check_review("""
        #- old.py
        - class Extractor:
        -     def base_url(self): ...
        #- form.py
        def address(form):
            return form.base_url()  # ambiguous
    """)


def test_a_new_namesake_is_not_likely_to_break_an_old_site():
    check_review("""
        #- tools.py
        class Bucket:
            size = 1
        +     def fill(self, point): ...
        class Style:
            fill = "red"
        #- draw.py
        def draw(context):
            context.fill()  # nothing
    """)


def test_conflict_markers_lose_no_member_that_the_file_still_holds():
    analysis = check_review("""
        #- util.ts
        export namespace util {
          export type Same<T> = T;
        + <<<<<<< HEAD
        + =======
        + >>>>>>> other
          export function never(x: never) {}
          export type Keys<T> = keyof T;
        }
        #- use.ts
        import { util } from './util'
        export type A = util.Keys<util.Same<string>>
        util.never(a)
    """)
    assert [gap.path for gap in analysis.gaps] == ["util.ts"]


def test_a_guess_at_a_removed_field_is_not_likely_to_break():
    check_review("""
        #- ftp.py
        class Handler:
            def start(self):
        -         self.result = None
                self.port = 21
        #- use.py
        def check(spider):
            return spider.result  # ambiguous
    """)


def test_a_body_whose_name_too_many_files_hold_is_a_gap_but_a_break_is_always_found():
    users = {
        f"{name}{number}.py": f"import lib\nlib.{name}()\n" for name in ("common", "strict") for number in range(6)
    }
    base = {"lib.py": "def common(): a()\ndef rare(): a()\ndef strict(): ...\n", "one.py": "import lib\nlib.rare()\n"}
    head = {"lib.py": "def common(): b()\ndef rare(): b()\ndef strict(a): ...\n"}
    analysis = analyse_texts(base | users, base | users | head, max_searched_files=4)
    assert Counter(finding.changed for finding in analysis.findings) == {"lib.py::strict": 6, "lib.py::rare": 1}
    assert [gap.reason for gap in analysis.gaps] == [
        "the callers of `common` were not all searched for: that would read over 4 files"
    ]


def test_lost_guess_is_a_likely_break_only_for_a_member():
    check_review("""
        #- lib.js
        - function body() {}
        export class Reply {
        -   finish() {}
        }
        #- app.js
        export function handle(response) {
          response.body.trim()  // ambiguous
          response.finish()     // likely
        }
    """)


def test_lost_guess_is_no_likely_break_where_a_library_may_be_meant():
    check_review("""
        #- a.py
        class Event:
            x = 1
        -     def clear(self): ...
        #- b.py
        def reset(record):
            record.clear()  # ambiguous
        #- Cargo.toml
        [package]
        name = "a"
        #- src/lib.rs
        mod near;
        mod far;
        pub struct Message;
        impl Message {
        -     pub fn as_utf(&self) {}
        }
        #- src/near.rs
        fn read(message: crate::Message) {
            let _ = outside::wrap(message).as_utf();  // likely
        }
        #- src/far.rs
        struct Own;
        fn read() {
            let _ = outside::wrap(Own).as_utf();  // ambiguous
        }
    """)


def test_a_new_use_of_a_removed_methods_name_is_taken_for_a_namesake():
    analysis = check_review("""
        #- sockets.py
        - class Connection:
        -     def read_frame(self): yield 1
        #- buffers.py
        class Buffer:
            def read_frame(self): return 2
        class Pipe:
            def read_frame(self): return 3
        #- server.py
        - def serve(own):
        -     line = yield own.connection.read_frame()
        + async def serve(own):
        +     line = await own.reader.read_frame()
            return line
    """)
    assert not any(found.likely_breaks for found in analysis.findings)


@pytest.mark.parametrize(("old", "new", "is_routine"), [('Field("old")', 'Field("new")', True), ("3", "3000", False)])
def test_readers_that_are_cut_off_are_news_only_if_a_comment_could_show_them(old, new, is_routine):
    users = {f"user{number}.py": "import lib\nprint(lib.size)\n" for number in range(6)}
    base, head = (users | {"lib.py": f"size = {value}\n"} for value in (old, new))
    (gap,) = analyse_texts(base, head, max_searched_files=4).gaps
    assert gap.routine is is_routine
