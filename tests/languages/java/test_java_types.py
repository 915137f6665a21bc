import pytest

from tests.support.calls import check_calls

ITEM = """
        #- Item.java
        class Item {
            Item next;
            Price price() { return null; }
            void use() {}
        }
        #- Price.java
        class Price { void use() {} }
"""


@pytest.mark.parametrize(
    ("before", "expression"),
    [
        ("", "items.get(0)"),
        ("", "items.iterator().next().next"),
        ("", "array[0]"),
        ("", "array.clone()[0]"),
        ("", "rest[0]"),
        ("", "byName.values().iterator().next()"),
        ("", "((Item) anything)"),
        ("", "((Runnable & Comparable<Item>) anything == null ? items.get(0) : null)"),
        ("", "Objects.requireNonNull(array[0])"),
        ("", "Arrays.asList(array).get(0)"),
        ("", "Arrays.asList(array[0]).get(0)"),
        ("", "Item.class.cast(anything)"),
        ("", "Optional.of(array[0]).orElseThrow()"),
        ("", "items.stream().filter(i -> true).findFirst().get()"),
        ("", "items.stream().map(i -> i.next).toList().get(0)"),
        ("", "items.stream().collect(Collectors.toList()).get(0)"),
        ("", "Collections.<Item>emptyList().get(0)"),
        ("", "bounded"),
        ("", "wild.get(0)"),
        ("var copy = new ArrayList<>(items);", "copy.get(0)"),
        ("var chosen = switch (1) { case 1 -> array[0]; default -> { yield null; } };", "chosen"),
        ("for (var item : items)", "item"),
        ("for (var item : array)", "item"),
        ("for (var entry : byName.entrySet())", "entry.getValue()"),
        ("Item grid[][] = null;", "grid[0][0]"),
        ("Consumer<Item> c = item ->", "item"),
        ("BiConsumer<String, Item> c; c = (name, item) ->", "item"),
    ],
)
def test_a_type_is_carried_through(before, expression):
    check_calls(f"""{ITEM}
        #- User.java
        import java.util.*;
        import java.util.function.*;
        import java.util.stream.*;
        class User<T extends Item & Comparable<T>> {{
            List<Item> items; Item[] array; Map<String, Item> byName; Object anything; T bounded;
            List<? extends Item> wild;
            void go(Item... rest) {{
                {before} {expression}
                    .use();                                 // -> Item.java::Item.use
            }}
        }}
    """)


def test_lambdas_and_method_references_carry_types():
    check_calls(f"""{ITEM}
        #- User.java
        import java.util.*;
        class User {{
            interface Visitor<T> {{ void visit(T value); boolean equals(Object other); }}
            Visitor<Price> returned() {{ return p -> p.use(); }}          // -> Price.java::Price.use
            void go(List<Item> items, Map<Price, Item> map) {{
                items.forEach(item -> item.use());                      // -> Item.java::Item.use
                map.forEach((price, item) -> price.use());              // -> Price.java::Price.use
                items.stream().map(Item::price).forEach(p -> p.use());  // -> Price.java::Price.use
                Object cast = (Visitor<Item>) item -> item.use();       // -> Item.java::Item.use
                items.sort(Comparator.comparing(item -> item.price())); // -> Item.java::Item.price
            }}
        }}
    """)


def test_type_arguments_pass_through_bases():
    check_calls(f"""{ITEM}
        #- Store.java
        abstract class Store<T, S extends Store<T, S>> {{ T held; S self; }}
        #- Shelf.java
        class Shelf extends Store<Item, Shelf> {{
            void go() {{ self.self.held.use(); }}             // -> Item.java::Item.use
        }}
    """)


def test_a_call_goes_to_the_declared_type_and_not_to_the_assigned_one():
    check_calls("""
        #- Shape.java
        interface Shape { default void draw() {} }
        #- Box.java
        class Box implements Shape {
            public void draw() { Shape.super.draw(); }      // -> Shape.java::Shape.draw
            void go(Box box) {
                Shape shape = box;
                shape.draw();                               // -> Shape.java::Shape.draw
                var same = box;
                same.draw();                                // -> Box.java::Box.draw
            }
        }
    """)


def test_a_jdk_method_is_not_a_namesake_in_the_repository():
    check_calls("""
        #- Bag.java
        class Bag { void add(Object value) {} void close() {} }
        #- User.java
        class User {
            void go(java.util.List<String> names, java.net.Socket socket) throws Exception {
                names.add("a");                             // -> nothing
                socket.close();                             // -> nothing
            }
        }
    """)


def test_records_and_enums_have_their_implicit_members():
    check_calls(f"""{ITEM}
        #- Line.java
        record Line(Item item, int count) {{
            Line {{ item.use(); }}                            // -> Item.java::Item.use
        }}
        #- Size.java
        enum Size {{ SMALL, LARGE; void show() {{}} }}
        #- User.java
        class User {{
            void go(Line line) {{
                var item = line.item();                     // -> Line.java::Line.item
                item.use();                                 // -> Item.java::Item.use
                Size.SMALL.show();                          // -> Size.java::Size.show
                Size.valueOf("SMALL").show();               // -> Size.java::Size.show
                for (var size : Size.values()) size.show(); // -> Size.java::Size.show
            }}
        }}
    """)


def test_lombok_accessors_and_builders_carry_types():
    check_calls(f"""{ITEM}
        #- Order.java
        import lombok.*;
        @Data @Builder class Order {{ Item item; boolean paid; void ship() {{}} }}
        #- User.java
        class User {{
            void go(Order order) {{
                val item = order.getItem();                 // -> Order.java::Order.getItem
                item.use();                                 // -> Item.java::Item.use
                order.isPaid();                             // -> Order.java::Order.isPaid
                Order.builder().item(item).build().ship();  // -> Order.java::Order.ship
            }}
        }}
    """)
