"""Each way in which a call's arguments stop fitting, beside a call that still fits."""

from tests.support.reviews import check_review


def test_missing_argument():
    check_review("""
        #- pay.py
        - def charge(card): ...
        + def charge(card, currency): ...
        #- job.py
        from pay import charge      # nothing
        charge(1)                   # breaks [missing-argument]: passes no `currency`, which is now required
        charge(1, **dict())         # affected
        charge()                    # affected
    """)


def test_a_parameter_put_before_others_is_the_one_that_is_named():
    check_review("""
        #- pay.py
        - def charge(card): ...
        + def charge(shop, card): ...
        charge(1)                   # breaks [missing-argument]: passes no `shop`
    """)


def test_surplus_argument():
    check_review("""
        #- pay.py
        - def charge(card, currency=None): ...
        + def charge(card): ...
        #- job.py
        from pay import charge
        charge(1, 2)                # breaks [surplus-argument]: passes 2 arguments, more than `charge` now takes
        charge(1)                   # affected
    """)


def test_unknown_keyword():
    check_review("""
        #- pay.py
        - def charge(card): ...
        + def charge(source): ...
        #- job.py
        from pay import charge
        charge(card=1)              # breaks [unknown-keyword]: passes `card`, which is no longer accepted
        charge(1)                   # affected
    """)


def test_keyword_only_and_positional_only():
    check_review("""
        #- pay.py
        - def charge(card, amount): ...
        + def charge(card, /, *, amount): ...
        #- job.py
        from pay import charge
        charge(1, 2)                # breaks [keyword-only]: passes `amount` by position
        charge(card=1, amount=2)    # breaks [positional-only]: passes `card` by name
        charge(1, amount=2)         # affected
    """)


def test_duplicate_argument():
    check_review("""
        #- pay.py
        - def charge(card, amount=0): ...
        + def charge(amount=0, card=None): ...
        #- job.py
        from pay import charge
        charge(1, amount=2)         # breaks [duplicate-argument]: `amount` twice
        charge(card=1, amount=2)    # affected
    """)


def test_wrong_type():
    check_review("""
        #- pay.ts
        - export function charge(amount: string) {}
        + export function charge(amount: number) {}
        #- job.ts
        import { charge } from "./pay";
        declare const anything: any;
        charge("5");                // breaks [wrong-type]: no longer fits `amount`
        charge(anything);           // affected
    """)


def test_missing_field_and_unknown_field():
    check_review("""
        #- types.ts
        export interface Options {
          card: string;
        -   note?: string;
        +   currency: string;
        +   retries?: number;
        }
        #- pay.ts
        import { Options } from "./types";
        export function charge(options: Options) {}
        #- job.ts
        import { Options } from "./types";
        import { charge } from "./pay";
        charge({ card: "a" });                       // breaks [missing-field]: `currency`
        const usual: Options = { card: "a" };        // breaks [missing-field]: lacks `currency`
        - charge({ card: "b", note: "n" });
        + charge({ card: "b", note: "n", currency: "EUR" });  // breaks [unknown-field]: `note`
        export function again(given: Options) {
          charge(given);                             // nothing
        }
    """)


def test_missing_method_breaks_where_the_type_is_used_as_the_interface():
    check_review("""
        #- go.mod
        module example.com/shop
        #- store.go
        package shop
        type Store interface {
            Get() int
        +     Put(value int)
        }
        func Serve(store Store) {}
        #- memory.go
        package shop
        type Memory struct{}                // nothing
        func (m *Memory) Get() int { return 0 }
        type Disk struct{}
        func (d *Disk) Get() int { return 0 }
        func (d *Disk) Put(value int) {}
        func Open() Store {
            return &Memory{}                // breaks [missing-method]: `Put`
        }
        func run() {
            Serve(&Memory{})                // breaks [missing-method]: `Put`
            Serve(&Disk{})                  // nothing
        }
    """)


def test_no_overload():
    check_review("""
        #- Money.java
        class Money {
            static void show(int cents) {}
        -     static void show(int cents, int places) {}
            static void show(int cents, int places, int width) {}
        }
        #- Till.java
        class Till {
            void print() {
                Money.show(1);              // nothing
                Money.show(1, 2);           // breaks [no-overload]
            }
        }
    """)


def test_a_lone_call_passes_as_many_results_as_were_taken_before():
    check_review("""
        #- go.mod
        module example.com/shop
        #- log.go
        package shop
        - func Log(text string) {}
        + func Log(text string, level int) {}
        - func Note(text string) {}
        + func Note(text string, tags ...string) {}
        #- job.go
        package shop
        import "os"
        func run() {
            Log(os.Getenv("A"))             // breaks [missing-argument]: `level`
            Note(os.Getenv("A"))            // affected
        }
    """)


def test_a_field_is_a_parameter_of_every_record_that_inherits_it():
    check_review("""
        #- parcel.py
        from dataclasses import dataclass
        @dataclass
        class Parcel:
            address: str
        -     note: str = ""
        @dataclass
        class Express(Parcel):
            hours: int = 1
        #- desk.py
        from parcel import Express
        Express("a", note="b")      # breaks [unknown-keyword]
        Express("a", hours=2)       # nothing
    """)
