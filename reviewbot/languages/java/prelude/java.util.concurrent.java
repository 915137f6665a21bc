package java.util.concurrent;

import java.io.Serializable;
import java.util.*;
import java.util.function.*;

@$Complete public interface Callable<V> { V call(); }
@$Complete public interface Executor { void execute(Runnable task); }
public interface ExecutorService extends Executor, AutoCloseable {
    <T> Future<T> submit(Callable<T> task);
    <T> List<Future<T>> invokeAll(Collection<Callable<T>> tasks, Object... timeout);
}
public interface ScheduledExecutorService extends ExecutorService {}
public interface Future<V> { V get(Object... timeout); }
public interface CompletionStage<T> {
    <U> CompletableFuture<U> thenApply(Function<T, U> change);
    <U> CompletableFuture<U> thenApplyAsync(Function<T, U> change, Executor... executor);
    <U> CompletableFuture<U> thenCompose(Function<T, CompletionStage<U>> change);
    <U, V> CompletableFuture<V> thenCombine(CompletionStage<U> other, BiFunction<T, U, V> combine);
    <U> CompletableFuture<U> handle(BiFunction<T, Throwable, U> change);
    CompletableFuture<Void> thenAccept(Consumer<T> action);
    CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> action);
    CompletableFuture<T> exceptionally(Function<Throwable, T> recover);
    CompletableFuture<T> toCompletableFuture();
}
public class CompletableFuture<T> implements Future<T>, CompletionStage<T> {
    public static <U> CompletableFuture<U> completedFuture(U value);
    public static <U> CompletableFuture<U> supplyAsync(Supplier<U> supplier, Executor... executor);
    public T join();
    public T getNow(T otherwise);
}

public interface ConcurrentMap<K, V> extends Map<K, V> {}
public class ConcurrentHashMap<K, V> extends AbstractMap<K, V> implements ConcurrentMap<K, V>, Serializable {}
public class CopyOnWriteArrayList<E> implements List<E>, RandomAccess, Cloneable, Serializable {}
public class CopyOnWriteArraySet<E> extends AbstractSet<E> implements Serializable {}
public class ConcurrentLinkedQueue<E> extends AbstractQueue<E> implements Serializable {}
public interface BlockingQueue<E> extends Queue<E> {
    E take();
    E poll(long timeout, TimeUnit unit);
}
public class ArrayBlockingQueue<E> extends AbstractQueue<E> implements BlockingQueue<E>, Serializable {}
public class LinkedBlockingQueue<E> extends AbstractQueue<E> implements BlockingQueue<E>, Serializable {}
public enum TimeUnit { NANOSECONDS, MICROSECONDS, MILLISECONDS, SECONDS, MINUTES, HOURS, DAYS }
public class ExecutionException extends Exception {}
@$Complete public class TimeoutException extends Exception {}
