import pytest

from tests.support.calls import check_calls


def check_choice(overloads, arguments, chosen):
    """Each overload stands on the line after its number, and `chosen` holds numbers from 1."""
    declared = "".join(f"void take({parameters}) {{}}\n" for parameters in overloads)
    answer = ", ".join(f"{'?' * (len(chosen) > 1)}Sink.java::Sink.take@{number + 1}" for number in chosen)
    check_calls(f"""#- Sink.java
import java.io.*; import java.util.*; import java.util.concurrent.*; import java.util.function.*; class Sink {{
{declared}
    static class Animal {{}}
    static class Dog extends Animal {{}}
    static class Puppy extends Dog {{}}
    static class Pipe extends lib.Channel {{}}
    byte tiny; char letter; int whole; long big; Integer boxed; String text; Object any; Puppy puppy;
    int[] numbers; String[] texts; Puppy[] puppies; ArrayList<Dog> dogs; lib.Thing thing;
    void act() {{}}
    void go() {{ take(  // -> {answer}
        {arguments}); }}
}}
""")


@pytest.mark.parametrize(
    ("overloads", "arguments", "chosen"),
    [
        (["int a", "long a", "String a"], "1", 1),
        (["int a", "long a", "String a"], "1L", 2),
        (["double a", "float a"], "1f", 2),
        (["int a", "char a"], "'a'", 2),
        (["double a", "long a", "Number a"], "whole", 2),
        (["double a", "long a", "Number a"], "tiny", 2),
        (["Integer a", "long a"], "whole", 2),
        (["int a", "Object a"], "boxed", 2),
        (["Object a", "Number a"], "whole", 2),
        (["int a", "String a"], "whole + text", 2),
        (["int a", "long a"], "whole + big", 2),
        (["int a", "long a"], "whole << big", 1),
        (["char a", "int a"], "letter + 1", 2),
        (["byte a", "int a"], "-tiny", 2),
        (["boolean a", "int a"], "whole < 2", 1),
        (["Object a", "CharSequence a", "String a"], "text.trim()", 3),
        (["Object a", "String a"], "any", 1),
        (["Object a", "String a", "int a"], "null", 2),
        (["Animal a", "Dog a", "Object a"], "puppy", 2),
        (["Animal a", "Dog a"], "(Animal) puppy", 1),
        (["Iterable<Dog> a", "Collection<Dog> a", "Set<Dog> a"], "dogs", 2),
        (["java.lang.reflect.Type a", "Class<?> a"], "Dog.class", 2),
        (["Reader a", "String a"], 'new StringReader("")', 1),
        (["long[] a", "int[] a", "Object[] a"], "numbers", 2),
        (["Object[] a", "Object a"], "numbers", 2),
        (["Object[] a", "Animal[] a", "String[] a"], "puppies", 2),
        (["int... a", "long a"], "1", 2),
        (["Object... a", "String... a"], '"a", "b"', 2),
        (["Object... a", "String... a"], "", 2),
        (["Object a", "String... a"], "texts", 2),
        (["Object a", "String... a"], "text", 1),
        (["Supplier<Dog> a", "Function<Dog, Dog> a"], "dog -> dog", 2),
        (["Runnable a", "Callable<Dog> a"], "() -> puppy", 2),
        (["Runnable a", "Callable<Dog> a"], "() -> act()", 1),
        (["Runnable a", "Callable<Dog> a"], "() -> { act(); }", 1),
        (["String a", "lib.Thing a"], "thing", 2),
        (["int a, String b", "int a, Dog b"], "thing.size(), text", 1),
    ],
)
def test_the_arguments_choose_an_overload(overloads, arguments, chosen):
    check_choice(overloads, arguments, [chosen])


@pytest.mark.parametrize(
    ("overloads", "arguments"),
    [
        (["int a", "String a"], "thing.get()"),
        (["Object a", "String a"], "lib.Thing.LIMIT"),
        (["Object a", "InputStream a"], "new Pipe()"),
    ],
)
def test_arguments_of_unknown_type_leave_a_labelled_guess(overloads, arguments):
    check_choice(overloads, arguments, [1, 2])


def test_inherited_overloads_compete_and_an_override_hides_its_base():
    check_calls("""
        #- Base.java
        class Base<T> {
            void put(int number) {}
            void put(T value) {}
        }
        #- Sub.java
        class Sub extends Base<String> {
            void put(long number) {}
            @Override void put(String value) {}
            void go() {
                put(1);                 // -> Base.java::Base.put@2
                put(1L);                // -> Sub.java::Sub.put@2
                put("a");               // -> Sub.java::Sub.put@3
                super.put("a");         // -> Base.java::Base.put@3
            }
        }
    """)


def test_constructors_are_chosen_like_methods():
    check_calls("""
        #- Box.java
        class Box {
            Box() { this(1); }          // -> Box.java::Box.Box@3
            Box(int size) {}
            Box(String label) {}
        }
        #- Crate.java
        class Crate extends Box {
            Crate() {}                  // -> Box.java::Box.Box@2
            Crate(String label) {
                super(label);           // -> Box.java::Box.Box@4
            }
            Box plain = new Box(2);     // -> Box.java::Box.Box@3
            Box odd = new Box("a") {};  // -> Box.java::Box.Box@4
        }
        #- Size.java
        enum Size {
            SMALL(1),                   // -> Size.java::Size.Size@4
            OTHER("a") {};              // -> Size.java::Size.Size@5
            Size(int number) {}
            Size(String label) {}
        }
    """)


def test_a_private_method_of_a_base_does_not_hide_an_outer_one():
    check_calls("""
        #- Base.java
        class Base { private void log() {} }
        #- Outer.java
        class Outer {
            void log() {}
            class Inner extends Base {
                void go() { log(); }    // -> Outer.java::Outer.log
            }
        }
    """)


def test_an_overload_that_the_caller_cannot_see_is_no_rival():
    check_calls("""
        #- Log.java
        class Log {
            void put(Object value) {}
            private void put(String text) {}
            void own() { put("a"); }                // -> Log.java::Log.put@3
        }
        #- User.java
        class User { void go(Log log) { log.put("a"); } }   // -> Log.java::Log.put@2
    """)
