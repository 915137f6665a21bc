import pytest

from tests.support.reviews import check_review


def test_a_new_parameter_breaks_only_calls_that_no_overload_takes():
    check_review("""
        #- Money.java
        class Money {
            static void show(int cents) {}
        -   static void show(int cents, String unit) {}
        +   static void show(int cents, String unit, boolean signed) {}
        -   static void sum(int first) {}
        +   static void sum(int first, int... rest) {}
        }
        #- Receipt.java
        import java.util.function.*;
        class Receipt {
            void print() {
                Money.show(1);                  // nothing
                Money.show(1, "p");             // breaks [no-overload]
                Money.sum(1);                   // affected
                IntConsumer sum = Money::sum;   // affected
            }
        }
    """)


def test_a_removed_overload_breaks_nothing_where_a_wider_one_takes_over():
    check_review("""
        #- Log.java
        class Log {
        -   void put(int number) { }
            void put(long number) {}
        -   void put(String text) { }
        }
        #- User.java
        class User {
            void go(Log log) {
                log.put(1);         // affected
                log.put("a");       // breaks [wrong-type]
                log.put(1L);        // nothing
            }
        }
    """)


def test_an_added_overload_captures_old_calls():
    check_review("""
        #- Log.java
        class Log {
            void put(Object value) {}
        +   void put(String text) {}
        }
        #- User.java
        class User {
            void go(Log log) {
                log.put("a");       // affected [new-target]
                log.put(1);         // nothing
            }
        }
    """)


@pytest.mark.parametrize(
    ("old", "new", "argument", "verdict"),
    [
        ("int", "String", "1", "breaks [wrong-type]"),
        ("long", "int", "1L", "breaks [wrong-type]"),
        ("long", "int", "1", "affected"),
        ("int", "Integer", "1", "affected"),
        ("int", "Long", "1", "breaks [wrong-type]"),
        ("String", "CharSequence", '"a"', "affected"),
        ("String", "List<String>", '"a"', "breaks [wrong-type]"),
        ("String", "List<String>", "null", "affected"),
        ("String", "String...", '"a"', "affected"),
        ("String[]", "String...", "new String[0]", "affected"),
        ("String[]", "Object[]", "new String[0]", "affected"),
        ("String[]", "Dog[]", "new String[0]", "breaks [wrong-type]"),
        ("java.io.File", "java.nio.file.Path", 'new java.io.File("a")', "breaks [wrong-type]"),
        ("List<Dog>", "Collection<? extends Animal>", "new ArrayList<Dog>()", "affected"),
        ("List<Dog>", "Set<Dog>", "new ArrayList<Dog>()", "breaks [wrong-type]"),
        ("List<Dog>", "List<String>", "new ArrayList<Dog>()", "breaks [wrong-type]"),
        ("List<Dog>", "List<String>", "new ArrayList<>()", "affected"),
        ("Dog", "Animal", "new Dog()", "affected"),
        ("Animal", "Dog", "new Animal()", "breaks [wrong-type]"),
        ("Runnable", "java.util.function.Consumer<Dog>", "() -> {}", "breaks [wrong-type]"),
        ("Runnable", "java.util.concurrent.Callable<Dog>", "() -> new Dog()", "affected"),
        ("String", "int", "lib.Config.read()", "affected"),
        ("Object", "java.io.Closeable", "new lib.Channel() {}", "affected"),
    ],
)
def test_an_argument_breaks_only_if_its_type_is_certainly_wrong(old, new, argument, verdict):
    check_review(f"""
        #- Animal.java
        class Animal {{}}
        class Dog extends Animal {{}}
        #- Sink.java
        import java.util.*;
        class Sink {{
        -   static void take({old} value) {{}}
        +   static void take({new} value) {{}}
        }}
        #- User.java
        import java.util.*;
        class User {{
            void go() {{ Sink.take({argument}); }}     // {verdict}
        }}
    """)


def test_lost_members_break_their_users_unless_a_base_supplies_them():
    check_review("""
        #- Base.java
        class Base { void shared() {} }
        #- Lamp.java
        class Lamp extends Base {
        -   int watts;
        -   void dim() {}
        -   void shared() { }
        -   public String toString() { return ""; }
        }
        #- Room.java
        class Room {
            void go(Lamp lamp) {
                lamp.dim();                     // breaks [missing-member]
                Runnable later = lamp::dim;     // breaks [missing-member]
                lamp.watts = 3;                 // breaks [missing-member]
                lamp.shared();                  // affected
                lamp.toString();                // affected
            }
        }
    """)


def test_a_base_from_a_library_keeps_a_lost_method_unproven():
    check_review("""
        #- Lamp.java
        class Lamp extends lib.Device {
        -   public void dim() {}
        }
        #- Room.java
        class Room { void go(Lamp lamp) { lamp.dim(); } }   // likely
    """)


def test_a_lost_enum_constant_breaks_its_case():
    check_review("""
        #- Size.java
        enum Size {
            SMALL,
        -   LARGE,
        }
        #- Shop.java
        class Shop {
            void go(Size size) {
                Size large = Size.LARGE;    // breaks [missing-member]
                switch (size) {
                    case SMALL: break;      // nothing
                    case LARGE: break;      // breaks [missing-member]
                }
            }
        }
    """)


def test_a_lost_constant_breaks_its_case():
    check_review("""
        #- Codes.java
        class Codes {
        -   static final int GONE = 1;
        }
        #- Shop.java
        class Shop extends Codes {
            void go(int code) {
                switch (code) {
                    case GONE: break;       // affected
                }
            }
        }
    """)


def test_a_class_that_moves_breaks_its_imports_and_its_old_neighbours():
    check_review("""
        #- com/shop/old/Money.java -> com/shop/text/Money.java
        - package com.shop.old;
        + package com.shop.text;
        public class Money { public static void show() {} }
        #- com/shop/old/Near.java
        package com.shop.old;
        class Near { Money money; }             // breaks [missing-name]
        #- com/shop/old/Starred.java
        package com.shop.old;
        import lib.*;
        class Starred { Money money; }          // likely
        #- com/shop/web/Page.java
        package com.shop.web;
        import com.shop.old.Money;              // breaks [missing-name]
        import static com.shop.old.Money.show;  // breaks [missing-name]
        class Page {
            void go() { Money.show(); }         // breaks [missing-name]
            void bare() { show(); }             // breaks [missing-name]
        }
    """)


def test_a_package_that_vanishes_breaks_its_importers():
    check_review("""
        #- com/shop/old/Money.java -> com/shop/text/Money.java
        - package com.shop.old;
        + package com.shop.text;
        public class Money {}
        #- com/shop/web/Page.java
        package com.shop.web;
        import com.shop.old.Money;              // breaks [missing-module]
        import com.google.common.base.Strings;  // unresolved
        class Page {}
        #- com/shop/web/Starred.java
        package com.shop.web;
        import com.shop.old.*;                  // breaks [missing-module]
        class Starred {}
    """)


@pytest.mark.parametrize("new_file", ["src/main/kotlin/shop/Money.kt", "src/main/kotlin/shop/Values.kt"])
def test_a_class_rewritten_in_kotlin_breaks_nothing(new_file):
    analysis = check_review(f"""
        #- src/main/java/shop/Money.java
        - package shop;
        - public class Money {{}}
        #- {new_file}
        + package shop
        + class Money
        #- src/main/java/shop/Near.java
        package shop;
        class Near {{ Money money; }}
        #- src/main/java/web/Page.java
        package web;
        import shop.Money;
        class Page {{ Money money; }}
    """)
    assert not any(finding.likely_breaks for finding in analysis.findings)


def test_a_class_that_moves_between_modules_breaks_nothing():
    check_review("""
        #- app/src/main/java/shop/Money.java -> core/src/main/java/shop/Money.java
        package shop;
        public class Money {}
        #- app/src/main/java/web/Page.java
        package web;
        import shop.Money;              // nothing
        class Page { Money money; }     // nothing
    """)


def test_reduced_visibility_breaks_only_those_that_it_shuts_out():
    check_review("""
        #- a/Lamp.java
        package a;
        public class Lamp {
        -   public void dim() {}
        +   protected void dim() {}
        -   public void fade() {}
        +   void fade() {}
        -   public void flash() {}
        +   private void flash() {}
            class Inner { void go() { flash(); } }          // affected
        }
        #- a/Near.java
        package a;
        class Near {
            void one(Lamp lamp) { lamp.dim(); }             // affected
            void two(Lamp lamp) { lamp.fade(); }            // affected
            void three(Lamp lamp) { lamp.flash(); }         // breaks [not-visible]
        }
        #- b/Far.java
        package b;
        class Far {
            void one(a.Lamp lamp) { lamp.dim(); }           // breaks [not-visible]
            void two(a.Lamp lamp) { lamp.fade(); }          // breaks [not-visible]
        }
        #- b/Sub.java
        package b;
        class Sub extends a.Lamp {
            void one() { dim(); }                           // affected
        }
    """)


def test_a_hidden_constructor_or_class_breaks_other_packages():
    check_review("""
        #- a/Lamp.java
        package a;
        public class Lamp {
        -   public Lamp() {}
        +   protected Lamp() {}
        }
        #- a/Bulb.java
        package a;
        - public class Bulb {}
        + class Bulb {}
        #- b/Far.java
        package b;
        import a.Bulb;                                      // breaks [not-visible]
        class Far {
            Object plain = new a.Lamp();                    // breaks [not-visible]
            Object anonymous = new a.Lamp() {};             // affected
        }
    """)


def test_a_method_reference_must_take_as_many_arguments_as_its_interface_passes():
    check_review("""
        #- Cup.java
        class Cup {
        -   void fill() {}
        +   void fill(int amount) {}
        -   static void wash(Cup cup) {}
        +   static void wash(Cup cup, int times) {}
        -   void pour(Cup into) {}
        +   void pour() {}
        -   static void dry(Cup cup) {}
        +   static void dry(Cup cup, int... minutes) {}
        -   static void tip(Cup cup) {}
        +   void tip() {}
        }
        #- Shelf.java
        interface Sink { void accept(Cup cup); }
        class Shelf {
            void each(Sink sink) {}
            void run(Cup cup) {
                each(Cup::fill);                            // breaks [wrong-type]
                each(Cup::wash);                            // breaks [wrong-type]
                each(cup::pour);                            // breaks [wrong-type]
                each(Cup::dry);                             // affected
                each(Cup::tip);                             // affected
            }
        }
    """)


def test_a_class_that_may_have_moved_to_a_dependency_is_not_proved_missing():
    sample = """
        #- pom.xml
        <project>
        + ADDED
        </project>
        #- src/main/java/shop/Money.java
        - package shop;
        - public class Money {}
        #- src/main/java/shop/Cart.java
        package shop;
        class Cart { Money total; }   // VERDICT [missing-name]
    """
    check_review(sample.replace("ADDED", "<artifactId>money</artifactId>").replace("VERDICT", "likely"))
    check_review(sample.replace("ADDED", "<version>2</version>").replace("VERDICT", "breaks"))
