package java.util.stream;

import java.util.*;
import java.util.function.*;

public interface BaseStream<T, S> extends AutoCloseable {
    Iterator<T> iterator();
    S parallel();
    S sequential();
}
public interface Stream<T> extends BaseStream<T, Stream<T>> {
    static <V> Stream<V> of(V[] values) {}
    static <V> Stream<V> of(V... values) {}
    static <V> Stream<V> ofNullable(V value) {}
    static <V> Stream<V> concat(Stream<V> first, Stream<V> second) {}
    static <V> Stream<V> generate(Supplier<V> next) {}
    Stream<T> filter(Predicate<T> test);
    Stream<T> takeWhile(Predicate<T> test);
    Stream<T> dropWhile(Predicate<T> test);
    Stream<T> peek(Consumer<T> action);
    Stream<T> distinct();
    Stream<T> sorted();
    Stream<T> sorted(Comparator<T> order);
    Stream<T> limit(long count);
    Stream<T> skip(long count);
    <R> Stream<R> map(Function<T, R> change);
    <R> Stream<R> flatMap(Function<T, Stream<R>> change);
    IntStream mapToInt(ToIntFunction<T> change);
    LongStream mapToLong(ToLongFunction<T> change);
    DoubleStream mapToDouble(ToDoubleFunction<T> change);
    void forEach(Consumer<T> action);
    void forEachOrdered(Consumer<T> action);
    boolean anyMatch(Predicate<T> test);
    boolean allMatch(Predicate<T> test);
    boolean noneMatch(Predicate<T> test);
    long count();
    Optional<T> findFirst();
    Optional<T> findAny();
    Optional<T> min(Comparator<T> order);
    Optional<T> max(Comparator<T> order);
    Optional<T> reduce(BinaryOperator<T> combine);
    T reduce(T start, BinaryOperator<T> combine);
    <U> U reduce(U start, BiFunction<U, T, U> add, BinaryOperator<U> combine);
    <R, A> R collect(Collector<T, A, R> collector);
    List<T> toList();
}
public interface IntStream extends BaseStream<Integer, IntStream> {
    static IntStream range(int from, int to) {}
    static IntStream rangeClosed(int from, int to) {}
    <U> Stream<U> mapToObj(IntFunction<U> change);
    Stream<Integer> boxed();
    void forEach(IntConsumer action);
    int sum();
}
public interface LongStream extends BaseStream<Long, LongStream> { long sum(); }
public interface DoubleStream extends BaseStream<Double, DoubleStream> { double sum(); }
public class StreamSupport { public static <T> Stream<T> stream(Spliterator<T> source, boolean parallel); }

public interface Collector<T, A, R> {}
public class Collectors {
    public static <T> Collector<T, ?, List<T>> toList();
    public static <T> Collector<T, ?, List<T>> toUnmodifiableList();
    public static <T> Collector<T, ?, Set<T>> toSet();
    public static <T> Collector<T, ?, Set<T>> toUnmodifiableSet();
    public static Collector<CharSequence, ?, String> joining(CharSequence... separators);
    public static <T, K> Collector<T, ?, Map<K, List<T>>> groupingBy(Function<T, K> key);
    public static <T, K, A, D> Collector<T, ?, Map<K, D>> groupingBy(Function<T, K> key, Collector<T, A, D> then);
    public static <T> Collector<T, ?, Map<Boolean, List<T>>> partitioningBy(Predicate<T> test);
    public static <T, U, A, R> Collector<T, ?, R> mapping(Function<T, U> change, Collector<U, A, R> then);
    public static <T> Collector<T, ?, Integer> summingInt(ToIntFunction<T> amount);
    public static <T> Collector<T, ?, Long> summingLong(ToLongFunction<T> amount);
    public static <T> Collector<T, ?, Double> summingDouble(ToDoubleFunction<T> amount);
    public static <T, K, U> Collector<T, ?, Map<K, U>> toUnmodifiableMap(Function<T, K> key, Function<T, U> value);
    public static <T, K, U> Collector<T, ?, Map<K, U>> toMap(Function<T, K> key, Function<T, U> value);
    public static <T, K, U> Collector<T, ?, Map<K, U>> toMap(
        Function<T, K> key, Function<T, U> value, BinaryOperator<U> combine);
    public static <T, K, U, M> Collector<T, ?, M> toMap(
        Function<T, K> key, Function<T, U> value, BinaryOperator<U> combine, Supplier<M> map);
}
