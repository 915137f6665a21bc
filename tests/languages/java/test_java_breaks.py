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
                Money.show(1, "p");             // breaks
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
        ("int", "String", "1", "breaks"),
        ("long", "int", "1L", "breaks"),
        ("long", "int", "1", "affected"),
        ("int", "Integer", "1", "affected"),
        ("int", "Long", "1", "breaks"),
        ("String", "CharSequence", '"a"', "affected"),
        ("String", "List<String>", '"a"', "breaks"),
        ("String", "List<String>", "null", "affected"),
        ("String", "String...", '"a"', "affected"),
        ("String[]", "String...", "new String[0]", "affected"),
        ("String[]", "Object[]", "new String[0]", "affected"),
        ("String[]", "Dog[]", "new String[0]", "breaks"),
        ("java.io.File", "java.nio.file.Path", 'new java.io.File("a")', "breaks"),
        ("List<Dog>", "Collection<? extends Animal>", "new ArrayList<Dog>()", "affected"),
        ("List<Dog>", "Set<Dog>", "new ArrayList<Dog>()", "breaks"),
        ("List<Dog>", "List<String>", "new ArrayList<Dog>()", "breaks"),
        ("List<Dog>", "List<String>", "new ArrayList<>()", "affected"),
        ("Dog", "Animal", "new Dog()", "affected"),
        ("Animal", "Dog", "new Animal()", "breaks"),
        ("Runnable", "java.util.function.Consumer<Dog>", "() -> {}", "breaks"),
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
                Size large = Size.LARGE;    // breaks
                switch (size) {
                    case SMALL: break;      // nothing
                    case LARGE: break;      // breaks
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
        class Near { Money money; }             // breaks
        #- com/shop/old/Starred.java
        package com.shop.old;
        import lib.*;
        class Starred { Money money; }          // likely
        #- com/shop/web/Page.java
        package com.shop.web;
        import com.shop.old.Money;              // breaks
        import static com.shop.old.Money.show;  // breaks
        class Page {
            void go() { Money.show(); }         // breaks
            void bare() { show(); }             // breaks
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
        import com.shop.old.Money;              // breaks
        import com.google.common.base.Strings;  // nothing
        class Page {}
        #- com/shop/web/Starred.java
        package com.shop.web;
        import com.shop.old.*;                  // breaks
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


def test_a_new_interface_method_breaks_implementers_that_lack_it():
    check_review("""
        #- Shape.java
        interface Shape {
            void draw();
        +   void erase();
        +   default void fill() {}
        +   static void reset() {}
        +   String toString();
        }
        #- Shapes.java
        class Box implements Shape { public void draw() {} }        // breaks [unimplemented]
        abstract class Partial implements Shape {}
        class Ring extends Partial { public void draw() {} }        // breaks [unimplemented]
        class Rubber { public void erase() {} }
        class Dot extends Rubber implements Shape { public void draw() {} }
        enum Mark implements Shape { X; public void draw() {} }     // breaks [unimplemented]
        record Line() implements Shape { public void draw() {} }    // breaks [unimplemented]
        class Maker {
            Shape shape = new Shape() {                             // breaks [unimplemented]
                public void draw() {}
            };
        }
    """)


def test_a_record_component_or_a_lombok_getter_implements_a_new_method():
    check_review("""
        #- Named.java
        interface Named {
        +   String name();
        }
        interface Titled {
        +   String getTitle();
        }
        #- Things.java
        record Person(String name) implements Named {}
        @lombok.Data class Book implements Titled { String title; }
        enum Colour implements Named { RED }
        class Rock implements Named {}          // breaks [unimplemented]
    """)


def test_an_override_is_left_behind():
    check_review("""
        #- Base.java
        class Base {
        -   void save(int id) {}
        +   void save(long id) {}
        -   void load() { }
        }
        #- Sub.java
        class Sub extends Base {
            @Override void save(int id) {}      // breaks [override-left-behind]
            void load() {}                      // affected
        }
    """)


def test_a_constructor_that_needs_arguments_breaks_implicit_calls():
    check_review("""
        #- Base.java
        class Base {
        +   Base(int id) {}
        }
        #- Subs.java
        class Bare extends Base {}              // breaks
        class Written extends Base {
            Written() {}                        // breaks
        }
        class Maker { Base base = new Base(); } // breaks
    """)


def test_a_removed_constructor_leaves_the_default_one():
    check_review("""
        #- Base.java
        class Base {
        -   Base() {}
        }
        #- Maker.java
        class Maker {
            Base base = new Base();                                 // affected
            java.util.function.Supplier<Base> later = Base::new;
        }
    """)


def test_a_new_record_component_breaks_constructions():
    check_review("""
        #- Point.java
        - record Point(int x, int old) {
        + record Point(int x, int y, int z) {
            Point(int x) { this(x, 0); }        // breaks
        }
        #- User.java
        class User {
            Point full = new Point(1, 2);       // breaks
            Point brief = new Point(1);
            int x = full.x();                   // nothing
            int old = full.old();               // breaks [missing-member]
        }
    """)


def test_an_enum_constructor_breaks_its_constants():
    check_review("""
        #- Size.java
        enum Size {
            SMALL(1);                           // breaks
        -   Size(int width) {}
        +   Size(int width, int height) {}
        }
    """)


def test_static_void_and_abstract_changes_break_their_misuses():
    check_review("""
        #- Tool.java
        - class Tool {
        + abstract class Tool {
        -   static void reset() {}
        +   void reset() {}
        -   int count() { return 1; }
        +   void count() {}
        }
        #- User.java
        class User {
            void go(Tool tool) {
                Tool.reset();                   // breaks [needs-instance]
                tool.reset();                   // affected
                Object bound = (java.util.function.Consumer<Tool>) Tool::reset;
                int number = tool.count();      // breaks [result-count]
                tool.count();                   // affected
                Runnable later = () -> tool.count();    // affected
                new Tool();                     // breaks
                new Tool() {};
            }
        }
    """)


def test_a_changed_result_type_breaks_the_chain_after_it():
    check_review("""
        #- Shop.java
        class Shop {
        -   Item find() { return null; }
        +   Price find() { return null; }
        }
        #- Item.java
        class Item { void use() {} }
        class Price {}
        #- User.java
        class User {
            void go(Shop shop) {
                var found = shop.find();
                found.use();                    // breaks [missing-member]
            }
        }
    """)


def test_members_that_lombok_takes_over_break_nothing():
    analysis = check_review("""
        #- Order.java
        + import lombok.*;
        + @Getter @AllArgsConstructor
        class Order {
            private int total;
            Order() {}
        -   Order(int total) {}
        -   int getTotal() { return total; }
        }
        #- User.java
        class User {
            int total = new Order(1).getTotal();
        }
    """)
    assert not any(finding.likely_breaks for finding in analysis.findings)


def test_a_changed_annotation_element_breaks_its_uses():
    check_review("""
        #- Route.java
        @interface Route {
            String value();
        -   int order() default 0;
        }
        #- Page.java
        @Route("a") class Plain {}
        @Route(value = "a", order = 1) class Ordered {}     // breaks [missing-member]
    """)


def test_a_new_field_breaks_the_callers_of_a_lombok_constructor():
    check_review("""
        #- Service.java
        import lombok.RequiredArgsConstructor;
        @RequiredArgsConstructor class Service {
            private final String name;
        +   private final int retries;
        }
        @RequiredArgsConstructor class Client {
            private final String name;
        +   private final int retries = 3;
        +   private int calls;
        }
        #- User.java
        class User {
            Service service = new Service("a");     // breaks [missing-argument]
            Client client = new Client("a");
        }
    """)


def test_a_field_made_final_breaks_assignments_outside_its_initialisation():
    check_review("""
        #- Lamp.java
        class Lamp {
        -   int watts;
        +   final int watts;
        -   int volts;
        +   final int volts;
        -   static int made;
        +   static final int made;
            static { made = 0; }
            { volts = 230; }
            Lamp() { this.watts = 40; }
        }
        #- Room.java
        class Room { void go(Lamp lamp) { lamp.watts = 60; } }  // breaks [read-only]
    """)


def test_a_member_that_is_no_longer_static_breaks_static_code():
    check_review("""
        #- a/Tool.java
        package a;
        public class Tool {
        -   public static int made;
        +   public int made;
        -   public static void reset() {}
        +   public void reset() {}
            static void main() { reset(); }         // breaks [needs-instance]
            static Runnable later = () -> reset();  // breaks [needs-instance]
            void own() { reset(); }                 // affected
            static Tool other = new Tool() {
                void own() { reset(); }             // affected
            };
        }
        #- a/User.java
        package a;
        import static a.Tool.reset;
        class User {
            void go() { reset(); }                  // breaks [needs-instance]
            int made = Tool.made;                   // breaks [needs-instance]
        }
    """)


def test_a_class_made_final_breaks_its_subclasses():
    check_review("""
        #- Base.java
        - class Base {}
        + final class Base {}
        #- Sub.java
        class Sub extends Base {}               // breaks
        class Holder { Base base; }
    """)


def test_a_result_that_no_longer_fits_its_variable_breaks():
    check_review("""
        #- Shop.java
        class Shop {
        -   static final byte LIMIT = 1;
        +   static final int LIMIT = 1;
        -   int count() { return 1; }
        +   long count() { return 1; }
        }
        #- User.java
        class User {
            int go(Shop shop) {
                int small = shop.count();       // breaks [wrong-type]
                small = shop.count();           // breaks [wrong-type]
                small += shop.count();          // affected
                double wide = shop.count();     // affected
                byte limit = Shop.LIMIT;        // affected
                return shop.count();            // breaks [wrong-type]
            }
        }
    """)
