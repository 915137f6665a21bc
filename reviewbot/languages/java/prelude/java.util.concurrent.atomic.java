package java.util.concurrent.atomic;

import java.io.Serializable;
import java.util.function.UnaryOperator;

public class AtomicReference<V> implements Serializable {
    public V get();
    public V getAndSet(V value);
    public V getAndUpdate(UnaryOperator<V> change);
    public V updateAndGet(UnaryOperator<V> change);
}
public class AtomicBoolean implements Serializable { public boolean get(); }
public class AtomicInteger extends Number {
    public int get();
    public int incrementAndGet();
    public int getAndIncrement();
}
public class AtomicLong extends Number {
    public long get();
    public long incrementAndGet();
    public long getAndIncrement();
}
