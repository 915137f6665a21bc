package java.util;

import java.io.Serializable;
import java.util.function.*;
import java.util.stream.*;

@$Complete public interface Iterator<E> {
    boolean hasNext();
    E next();
    default void remove() {}
    default void forEachRemaining(Consumer<E> action) {}
}
@$Complete public interface ListIterator<E> extends Iterator<E> {
    E previous();
    void add(E a);
    boolean hasPrevious();
    int nextIndex();
    int previousIndex();
    void set(E a);
}
@$Complete public interface Enumeration<E> {
    E nextElement();
    default Iterator<E> asIterator() {}
    boolean hasMoreElements();
}
public interface Spliterator<T> {}
@$Complete public interface RandomAccess {}
@$Complete public interface EventListener {}
@$Complete public interface Comparator<T> {
    int compare(T first, T second);
    default Comparator<T> reversed() {}
    default Comparator<T> thenComparing(Comparator<T> order) {}
    default <U> Comparator<T> thenComparing(Function<T, U> key) {}
    default <U> Comparator<T> thenComparing(Function<T, U> key, Comparator<U> order) {}
    default Comparator<T> thenComparingInt(ToIntFunction<T> key) {}
    default Comparator<T> thenComparingLong(ToLongFunction<T> key) {}
    default Comparator<T> thenComparingDouble(ToDoubleFunction<T> key) {}
    static <V, U> Comparator<V> comparing(Function<V, U> key) {}
    static <V, U> Comparator<V> comparing(Function<V, U> key, Comparator<U> order) {}
    static <V> Comparator<V> comparingInt(ToIntFunction<V> key) {}
    static <V> Comparator<V> comparingLong(ToLongFunction<V> key) {}
    static <V> Comparator<V> comparingDouble(ToDoubleFunction<V> key) {}
}

// ---- Collections

@$Complete public interface Collection<E> extends Iterable<E> {
    int size();
    boolean isEmpty();
    boolean contains(Object value);
    boolean add(E value);
    Object[] toArray();
    <A> A[] toArray(A[] array);
    default <A> A[] toArray(IntFunction<A[]> make) {}
    default boolean removeIf(Predicate<E> test) {}
    default Stream<E> stream() {}
    default Stream<E> parallelStream() {}
    boolean addAll(Collection<E> a);
    void clear();
    boolean containsAll(Collection<?> a);
    boolean remove(Object a);
    boolean removeAll(Collection<?> a);
    boolean retainAll(Collection<?> a);
}
@$Complete public interface SequencedCollection<E> extends Collection<E> {
    default E getFirst() {}
    default E getLast() {}
    default E removeFirst() {}
    default E removeLast() {}
    default void addFirst(E a) {}
    default void addLast(E a) {}
    default SequencedCollection<E> reversed() {}
}
@$Complete public interface List<E> extends SequencedCollection<E> {
    static <T> List<T> of(T[] values) {}
    static <T> List<T> of(T... values) {}
    static <T> List<T> copyOf(Collection<T> values) {}
    E get(int index);
    E set(int index, E value);
    void add(int index, E value);
    E remove(int index);
    boolean remove(Object value);
    int indexOf(Object value);
    List<E> subList(int from, int to);
    ListIterator<E> listIterator(int... index);
    default List<E> reversed() {}
    default void sort(Comparator<E> order) {}
    default void replaceAll(UnaryOperator<E> change) {}
    boolean addAll(int a, Collection<E> b);
    int lastIndexOf(Object a);
    ListIterator<E> listIterator();
}
@$Complete public interface Set<E> extends Collection<E> {
    static <T> Set<T> of(T[] values) {}
    static <T> Set<T> of(T... values) {}
    static <T> Set<T> copyOf(Collection<T> values) {}
}
public interface SortedSet<E> extends Set<E>, SequencedCollection<E> {
    E first();
    E last();
}
public interface NavigableSet<E> extends SortedSet<E> {
    E floor(E value);
    E ceiling(E value);
    E pollFirst();
    E pollLast();
}
@$Complete public interface Queue<E> extends Collection<E> {
    E peek();
    E poll();
    E element();
    E remove();
    boolean remove(Object value);
    boolean offer(E a);
}
public interface Deque<E> extends Queue<E>, SequencedCollection<E> {
    E pop();
    E peekFirst();
    E peekLast();
    E pollFirst();
    E pollLast();
    Iterator<E> descendingIterator();
}

@$Complete public abstract class AbstractCollection<E> implements Collection<E> {}
@$Complete public abstract class AbstractList<E> extends AbstractCollection<E> implements List<E> {
    protected int modCount;
    protected void removeRange(int a, int b);
}
@$Complete public abstract class AbstractSet<E> extends AbstractCollection<E> implements Set<E> {}
public abstract class AbstractQueue<E> extends AbstractCollection<E> implements Queue<E> {}
public abstract class AbstractSequentialList<E> extends AbstractList<E> {}
@$Complete public class ArrayList<E> extends AbstractList<E> implements RandomAccess, Cloneable, Serializable {
    public ArrayList(int... capacity) {}
    public ArrayList(Collection<E> values) {}
    public void ensureCapacity(int a);
    public void trimToSize();
}
public class LinkedList<E> extends AbstractSequentialList<E> implements Deque<E>, Cloneable, Serializable {}
public class Vector<E> extends AbstractList<E> implements RandomAccess, Cloneable, Serializable {
    public E elementAt(int index);
}
public class Stack<E> extends Vector<E> {
    public E peek();
    public E pop();
}
public class ArrayDeque<E> extends AbstractCollection<E> implements Deque<E>, Cloneable, Serializable {}
public class PriorityQueue<E> extends AbstractQueue<E> implements Serializable {}
@$Complete public class HashSet<E> extends AbstractSet<E> implements Cloneable, Serializable {
    public HashSet(float... capacity) {}
    public HashSet(Collection<E> values) {}
}
public class LinkedHashSet<E> extends HashSet<E> implements SequencedCollection<E> {}
public class TreeSet<E> extends AbstractSet<E> implements NavigableSet<E>, Cloneable, Serializable {}
public abstract class EnumSet<E> extends AbstractSet<E> implements Cloneable, Serializable {
    public static <T> EnumSet<T> of(T... values);
    public static <T> EnumSet<T> copyOf(Collection<T> values);
    public static <T> EnumSet<T> allOf(Class<T> type);
    public static <T> EnumSet<T> noneOf(Class<T> type);
}

// ---- Maps

@$Complete public interface Map<K, V> {
    interface Entry<K, V> {
        K getKey();
        V getValue();
        V setValue(V value);
    }
    static <A, B> Map<A, B> of() {}
    static <A, B> Map<A, B> of(A k1, B v1) {}
    static <A, B> Map<A, B> of(A k1, B v1, A k2, B v2) {}
    static <A, B> Map<A, B> of(A k1, B v1, A k2, B v2, A k3, B v3) {}
    static <A, B> Map<A, B> of(A k1, B v1, A k2, B v2, A k3, B v3, A k4, B v4) {}
    static <A, B> Map<A, B> of(A k1, B v1, A k2, B v2, A k3, B v3, A k4, B v4, A k5, B v5) {}
    static <A, B> Map<A, B> of(A k1, B v1, A k2, B v2, A k3, B v3, A k4, B v4, A k5, B v5, A k6, B v6) {}
    static <A, B> Map<A, B> of(A k1, B v1, A k2, B v2, A k3, B v3, A k4, B v4, A k5, B v5, A k6, B v6, A k7, B v7) {}
    static <A, B> Map<A, B> of(A k1, B v1, A k2, B v2, A k3, B v3, A k4, B v4, A k5, B v5, A k6, B v6, A k7, B v7, A k8, B v8) {}
    static <A, B> Map<A, B> of(A k1, B v1, A k2, B v2, A k3, B v3, A k4, B v4, A k5, B v5, A k6, B v6, A k7, B v7, A k8, B v8, A k9, B v9) {}
    static <A, B> Map<A, B> of(A k1, B v1, A k2, B v2, A k3, B v3, A k4, B v4, A k5, B v5, A k6, B v6, A k7, B v7, A k8, B v8, A k9, B v9, A k10, B v10) {}
    static <A, B> Map<A, B> copyOf(Map<A, B> map) {}
    static <A, B> Entry<A, B> entry(A key, B value) {}
    int size();
    boolean isEmpty();
    boolean containsKey(Object key);
    V get(Object key);
    V put(K key, V value);
    V remove(Object key);
    Set<K> keySet();
    Collection<V> values();
    Set<Entry<K, V>> entrySet();
    default V getOrDefault(Object key, V otherwise) {}
    default V putIfAbsent(K key, V value) {}
    default V computeIfAbsent(K key, Function<K, V> make) {}
    default V computeIfPresent(K key, BiFunction<K, V, V> change) {}
    default V compute(K key, BiFunction<K, V, V> change) {}
    default V merge(K key, V value, BiFunction<V, V, V> combine) {}
    default void forEach(BiConsumer<K, V> action) {}
    default void replaceAll(BiFunction<K, V, V> change) {}
    void clear();
    boolean containsValue(Object a);
    void putAll(Map<K, V> a);
    default boolean remove(Object a, Object b) {}
    default V replace(K a, V b) {}
    default boolean replace(K a, V b, V c) {}
}
public interface SortedMap<K, V> extends Map<K, V> {
    K firstKey();
    K lastKey();
}
public interface NavigableMap<K, V> extends SortedMap<K, V> {
    Map.Entry<K, V> firstEntry();
    Map.Entry<K, V> lastEntry();
    Map.Entry<K, V> floorEntry(K key);
    Map.Entry<K, V> ceilingEntry(K key);
}
@$Complete public abstract class AbstractMap<K, V> implements Map<K, V> {
    public static class SimpleEntry<K, V> implements Map.Entry<K, V>, Serializable {}
    public static class SimpleImmutableEntry<K, V> implements Map.Entry<K, V>, Serializable {}
}
@$Complete public class HashMap<K, V> extends AbstractMap<K, V> implements Cloneable, Serializable {}
@$Complete public class LinkedHashMap<K, V> extends HashMap<K, V> {
    protected boolean removeEldestEntry(Map.Entry<K, V> a);
    public Map.Entry<K, V> firstEntry();
    public Map.Entry<K, V> lastEntry();
    public Map.Entry<K, V> pollFirstEntry();
    public Map.Entry<K, V> pollLastEntry();
    public V putFirst(K a, V b);
    public V putLast(K a, V b);
    public Map<K, V> reversed();
    public Set<K> sequencedKeySet();
    public Collection<V> sequencedValues();
    public Set<Map.Entry<K, V>> sequencedEntrySet();
}
public class TreeMap<K, V> extends AbstractMap<K, V> implements NavigableMap<K, V>, Cloneable, Serializable {}
public class EnumMap<K, V> extends AbstractMap<K, V> implements Cloneable, Serializable {}
public class IdentityHashMap<K, V> extends AbstractMap<K, V> implements Cloneable, Serializable {}
public class WeakHashMap<K, V> extends AbstractMap<K, V> {}
public abstract class Dictionary<K, V> {}
public class Hashtable<K, V> extends Dictionary<K, V> implements Map<K, V>, Cloneable, Serializable {}
public class Properties extends Hashtable<Object, Object> { public String getProperty(String... key); }

// ---- Helpers

@$Complete public class Optional<T> {
    public static <V> Optional<V> empty();
    public static <V> Optional<V> of(V value);
    public static <V> Optional<V> ofNullable(V value);
    public T get();
    public T orElse(T otherwise);
    public T orElseGet(Supplier<T> otherwise);
    public T orElseThrow(Object... failure);
    public Optional<T> or(Supplier<Optional<T>> otherwise);
    public Optional<T> filter(Predicate<T> test);
    public <U> Optional<U> map(Function<T, U> change);
    public <U> Optional<U> flatMap(Function<T, Optional<U>> change);
    public void ifPresent(Consumer<T> action);
    public void ifPresentOrElse(Consumer<T> action, Runnable otherwise);
    public boolean isPresent();
    public Stream<T> stream();
    public boolean isEmpty();
    public T orElseThrow();
}
public class Objects {
    public static <T> T requireNonNull(T value, Object... message);
    public static <T> T requireNonNullElse(T value, T otherwise);
    public static <T> T requireNonNullElseGet(T value, Supplier<T> otherwise);
}
public class Arrays {
    public static <T> List<T> asList(T[] values);
    public static <T> List<T> asList(T... values);
    public static <T> Stream<T> stream(T[] values, int... bounds);
    public static <T> T[] copyOf(T[] values, int length);
    public static <T> T[] copyOfRange(T[] values, int from, int to);
    public static <T> void sort(T[] values, Comparator<T> order);
    public static String toString(Object values);
}
public class Collections {
    public static <T> List<T> emptyList();
    public static <T> Set<T> emptySet();
    public static <K, V> Map<K, V> emptyMap();
    public static <T> Set<T> singleton(T value);
    public static <T> List<T> singletonList(T value);
    public static <K, V> Map<K, V> singletonMap(K key, V value);
    public static <T> Collection<T> unmodifiableCollection(Collection<T> values);
    public static <T> List<T> unmodifiableList(List<T> values);
    public static <T> Set<T> unmodifiableSet(Set<T> values);
    public static <K, V> Map<K, V> unmodifiableMap(Map<K, V> map);
    public static <T> T min(Collection<T> values);
    public static <T> T min(Collection<T> values, Comparator<T> order);
    public static <T> T max(Collection<T> values);
    public static <T> T max(Collection<T> values, Comparator<T> order);
    public static <T> void sort(List<T> values, Comparator<T> order);
}
public class ServiceLoader<S> implements Iterable<S> {
    public static <T> ServiceLoader<T> load(Class<T> service, ClassLoader... loader);
    public Optional<S> findFirst();
}

public class Date implements Comparable<Date>, Cloneable, Serializable { public long getTime(); }
public abstract class Calendar implements Comparable<Calendar>, Cloneable, Serializable {
    public static Calendar getInstance(Object... place);
    public Date getTime();
    public int get(int field);
    public long getTimeInMillis();
}
public class GregorianCalendar extends Calendar {}
public abstract class TimeZone implements Cloneable, Serializable {
    public static TimeZone getDefault();
    public static TimeZone getTimeZone(Object id);
}
public class Locale implements Cloneable, Serializable {
    public static Locale ROOT, ENGLISH, US, UK, FRANCE, FRENCH, GERMAN, GERMANY, CHINA, JAPAN;
    public static Locale getDefault(Object... category);
}
public class UUID implements Comparable<UUID>, Serializable {
    public static UUID randomUUID();
    public static UUID fromString(String text);
}
@$Complete public class NoSuchElementException extends RuntimeException {}
