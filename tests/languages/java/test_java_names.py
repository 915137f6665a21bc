from tests.support.calls import check_calls


def test_an_import_beats_the_package_and_the_package_beats_a_wildcard():
    check_calls("""
        #- a/Tool.java
        package a;
        public class Tool { public static void run() {} }
        #- b/Tool.java
        package b;
        public class Tool { public static void run() {} }
        #- b/Imports.java
        package b;
        import a.Tool;
        class Imports { void go() { Tool.run(); } }         // -> a/Tool.java::Tool.run
        #- b/Stars.java
        package b;
        import a.*;
        class Stars { void go() { Tool.run(); } }           // -> b/Tool.java::Tool.run
        #- c/Far.java
        package c;
        import a.*;
        import java.util.*;
        class Far {
            void near() { Tool.run(); }                     // -> a/Tool.java::Tool.run
            void qualified() { b.Tool.run(); }              // -> b/Tool.java::Tool.run
        }
    """)


def test_static_imports_bring_methods_and_a_member_hides_them():
    check_calls("""
        #- u/Checks.java
        package u;
        public class Checks {
            public static void positive(int value) {}
            public static void present(Object value) {}
        }
        #- v/User.java
        package v;
        import static u.Checks.positive;
        import static u.Checks.*;
        class User {
            void single() { positive(1); }                  // -> u/Checks.java::Checks.positive
            void starred() { present(1); }                  // -> u/Checks.java::Checks.present
            class Inner {
                void present(Object value) {}
                void hidden() { present(1); }               // -> v/User.java::User.Inner.present
            }
        }
    """)


def test_static_wildcards_of_two_classes_overload_one_name():
    check_calls("""
        #- u/Text.java
        package u;
        public class Text { public static void show(String value) {} }
        #- u/Digits.java
        package u;
        public class Digits { public static void show(int value) {} }
        #- v/User.java
        package v;
        import static u.Text.*;
        import static u.Digits.*;
        class User {
            void text() { show("a"); }                      // -> u/Text.java::Text.show
            void digits() { show(1); }                      // -> u/Digits.java::Digits.show
        }
    """)


def test_nested_classes_see_outer_and_inherited_members():
    check_calls("""
        #- Base.java
        class Base {
            static class Part { void fit() {} }
            void shared() {}
        }
        #- Outer.java
        class Outer extends Base {
            void own() {}
            void shared() {}
            class Inner {
                void own() {}
                void a() { own(); }                         // -> Outer.java::Outer.Inner.own
                void b() { Outer.this.own(); }              // -> Outer.java::Outer.own
                void c() { shared(); }                      // -> Outer.java::Outer.shared
                void d() { Outer.super.shared(); }          // -> Base.java::Base.shared
                void e(Part part) { part.fit(); }           // -> Base.java::Base.Part.fit
            }
        }
    """)


def test_a_base_is_not_looked_for_among_the_members():
    check_calls("""
        #- Part.java
        class Part { void fit() {} }
        #- Whole.java
        class Whole extends Part {
            static class Part { void fit() {} }
            void go() { fit(); }                            // -> Part.java::Part.fit
        }
    """)


def test_an_anonymous_class_sees_its_base_before_its_surroundings():
    check_calls("""
        #- Task.java
        abstract class Task { void log() {} abstract void run(); }
        #- Job.java
        class Job {
            void log() {}
            void other() {}
            Task task = new Task() {
                void run() {
                    log();                                  // -> Task.java::Task.log
                    other();                                // -> Job.java::Job.other
                }
            };
        }
    """)


def test_locals_and_pattern_variables_hide_a_field_only_where_they_hold():
    check_calls("""
        #- Cat.java
        class Cat { void feed() {} }
        #- Dog.java
        class Dog { void feed() {} }
        #- Home.java
        class Home {
            Cat pet;
            void local() {
                pet.feed();                                 // -> Cat.java::Cat.feed
                { Dog pet = null; pet.feed(); }             // -> Dog.java::Dog.feed
                pet.feed();                                 // -> Cat.java::Cat.feed
            }
            void matched(Object guest) {
                if (guest instanceof Dog pet) pet.feed();   // -> Dog.java::Dog.feed
                else pet.feed();                            // -> Cat.java::Cat.feed
                if (!(guest instanceof Dog pet)) {
                    pet.feed();                             // -> Cat.java::Cat.feed
                    return;
                }
                pet.feed();                                 // -> Dog.java::Dog.feed
            }
            record Kennel(Dog dog) {}
            void switched(Object guest) {
                switch (guest) {
                    case Dog pet -> pet.feed();             // -> Dog.java::Dog.feed
                    case Home.Kennel(var pet) -> pet.feed();  // -> Dog.java::Dog.feed
                    default -> pet.feed();                  // -> Cat.java::Cat.feed
                }
            }
        }
    """)


def test_a_field_and_a_method_may_share_a_name():
    check_calls("""
        #- Lamp.java
        class Lamp { void dim() {} }
        #- Room.java
        class Room {
            Lamp lamp;
            Room lamp() { return this; }
            void dim() {
                lamp.dim();                                 // -> Lamp.java::Lamp.dim
                Room same = lamp();                         // -> Room.java::Room.lamp
            }
        }
    """)


def test_twin_classes_resolve_within_the_project_or_its_dependency():
    check_calls("""
        #- one/pom.xml
        <project><artifactId>first-lib</artifactId></project>
        #- one/src/main/java/p/Util.java
        package p;
        public class Util { public static void go() {} }
        #- two/pom.xml
        <project><artifactId>second-lib</artifactId></project>
        #- two/src/main/java/p/Util.java
        package p;
        public class Util { public static void go() {} }
        #- two/src/test/java/p/UtilTest.java
        package p;
        class UtilTest { void t() { Util.go(); } }          // -> two/src/main/java/p/Util.java::Util.go
        #- app/pom.xml
        <project><dependency><artifactId>first-lib</artifactId></dependency></project>
        #- app/src/main/java/q/App.java
        package q;
        class App { void t() { p.Util.go(); } }             // -> one/src/main/java/p/Util.java::Util.go
    """)


def test_the_package_clause_counts_where_folders_do_not_spell_it():
    check_calls("""
        #- src/Tool.java
        /* Once:
        package old;
        */
        package com.shop;
        public class Tool { public static void run() {} }
        #- src/User.java
        import com.shop.Tool;
        class User { void go() { Tool.run(); } }            // -> src/Tool.java::Tool.run
    """)


def test_a_pattern_variable_hides_a_field_only_where_the_match_is_certain():
    check_calls("""
        #- Shelf.java
        class Cup { void wash() {} }
        class Pan { void wash() {} }
        class Shelf {
            Pan item;
            void leaves(Object o) {
                if (o == null || !(o instanceof Cup item)) { return; }
                item.wash();        // -> Shelf.java::Cup.wash
            }
            void goesOn(Object o) {
                if (!(o instanceof Cup item)) { o.notify(); }
                else item.wash();   // -> Shelf.java::Cup.wash
                item.wash();        // -> Shelf.java::Pan.wash
            }
            void either(Object o) {
                if (o == null || o instanceof Cup item && item != null) { return; }
                item.wash();        // -> Shelf.java::Pan.wash
            }
            void leavesOtherwise(Object o) {
                if (o instanceof Cup item) {} else { return; }
                item.wash();        // -> Shelf.java::Cup.wash
            }
        }
    """)


def test_a_method_reference_through_a_qualified_super():
    check_calls(
        """
        #- Lamp.java
        interface Light { default void dim() {} }
        class Lamp implements Light {
            public void dim() {}
            Runnable plain = Light.super::dim;  // -> Lamp.java::Light.dim, Lamp.java::Light
        }
    """,
        "REFERENCES",
    )
