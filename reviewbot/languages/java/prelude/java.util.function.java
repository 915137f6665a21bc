package java.util.function;

@$Complete public interface Supplier<T> { T get(); }
@$Complete public interface Consumer<T> {
    void accept(T value);
    default Consumer<T> andThen(Consumer<T> after) {}
}
@$Complete public interface BiConsumer<T, U> {
    void accept(T first, U second);
    default BiConsumer<T, U> andThen(BiConsumer<T, U> after) {}
}
@$Complete public interface Function<T, R> {
    R apply(T value);
    default <V> Function<T, V> andThen(Function<R, V> after) {}
    default <V> Function<V, R> compose(Function<V, T> before) {}
    static <V> Function<V, V> identity() {}
}
@$Complete public interface BiFunction<T, U, R> {
    R apply(T first, U second);
    default <V> BiFunction<T, U, V> andThen(Function<R, V> after) {}
}
@$Complete public interface Predicate<T> {
    boolean test(T value);
    default Predicate<T> and(Predicate<T> other) {}
    default Predicate<T> or(Predicate<T> other) {}
    default Predicate<T> negate() {}
    static <V> Predicate<V> not(Predicate<V> other) {}
    static <V> Predicate<V> isEqual(Object other) {}
}
public interface BiPredicate<T, U> { boolean test(T first, U second); }
public interface UnaryOperator<T> extends Function<T, T> {
    static <V> UnaryOperator<V> identity() {}
}
public interface BinaryOperator<T> extends BiFunction<T, T, T> {}
public interface BooleanSupplier { boolean getAsBoolean(); }
public interface IntSupplier { int getAsInt(); }
public interface IntConsumer { void accept(int value); }
public interface IntFunction<R> { R apply(int value); }
public interface ToIntFunction<T> { int applyAsInt(T value); }
public interface ToLongFunction<T> { long applyAsLong(T value); }
public interface ToDoubleFunction<T> { double applyAsDouble(T value); }
