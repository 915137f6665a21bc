from tests.support.reviews import check_review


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
        class Bare extends Base {}              // breaks [missing-argument]
        class Written extends Base {
            Written() {}                        // breaks [missing-argument]
        }
        class Maker { Base base = new Base(); } // breaks [missing-argument]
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
            Point(int x) { this(x, 0); }        // breaks [no-overload]
        }
        #- User.java
        class User {
            Point full = new Point(1, 2);       // breaks [no-overload]
            Point brief = new Point(1);
            int x = full.x();                   // nothing
            int old = full.old();               // breaks [missing-member]
        }
    """)


def test_an_enum_constructor_breaks_its_constants():
    check_review("""
        #- Size.java
        enum Size {
            SMALL(1);                           // breaks [missing-argument]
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
                new Tool();                     // breaks [unimplemented]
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
        class Sub extends Base {}               // breaks [now-final]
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


def test_a_lambda_fits_no_interface_with_a_second_method_or_another_arity():
    check_review("""
        #- Hooks.java
        interface Start {
            void start();
        +   void stop();
        }
        interface Tick {
        -   void tick(int at);
        +   void tick(int at, int of);
        }
        interface Done {
            void done();
        +   default void failed() {}
        }
        #- App.java
        class App {
            void wire() {
                Start start = () -> {};     // breaks [unimplemented]: has 2 abstract methods
                Tick tick = at -> {};       // breaks [unimplemented]: takes 2 parameters
                Done done = () -> {};       // nothing
            }
        }
    """)


def test_a_method_made_final_breaks_its_overrides():
    check_review("""
        #- Base.java
        class Base {
        -   void open() {}
        +   final void open() {}
        }
        #- Door.java
        class Door extends Base {
            void open() {}              // breaks [now-final]
            void open(int angle) {}     // nothing
        }
    """)


def test_a_result_that_becomes_a_future():
    check_review("""
        #- Mail.java
        import java.util.concurrent.CompletableFuture;
        class Mail {
        -   static void send() {}
        +   static CompletableFuture<Void> send() { return CompletableFuture.runAsync(() -> {}); }
        }
        #- App.java
        class App {
            void run() {
                Mail.send();    // affected [not-awaited]
            }
        }
    """)
