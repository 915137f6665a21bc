// Stubs hold only what carries a type through a call or decides between overloads.
// A type marked @$Complete lists every member, so that a subclass can be shown to lack one.
package java.lang;

import java.io.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

@$Complete public class Object {
    public Object() {}
    public boolean equals(Object other);
    public int hashCode();
    public String toString();
    public Class<?> getClass();
    public void notify();
    public void notifyAll();
    public void wait();
    public void wait(long millis);
    public void wait(long millis, int nanos);
    protected Object clone();
    protected void finalize();
}

// ---- What the language has built in. A primitive's bases are those that it reaches by boxing.

public class boolean implements Comparable<Boolean>, Serializable {}
public class char implements Comparable<Character>, Serializable {}
public class byte extends Number implements Comparable<Byte> {}
public class short extends Number implements Comparable<Short> {}
public class int extends Number implements Comparable<Integer> {}
public class long extends Number implements Comparable<Long> {}
public class float extends Number implements Comparable<Float> {}
public class double extends Number implements Comparable<Double> {}

public class $array<T> implements Cloneable, Serializable {
    public int length;
    public T $element();
    public T[] clone();
    public Iterator<T> iterator();
}

public class $operators {
    public static int arithmetic(int left, int right);
    public static long arithmetic(long left, long right);
    public static float arithmetic(float left, float right);
    public static double arithmetic(double left, double right);
    public static boolean arithmetic(boolean left, boolean right);
    public static int plus(int left, int right);
    public static long plus(long left, long right);
    public static float plus(float left, float right);
    public static double plus(double left, double right);
    public static String plus(String left, String right);
    public static String plus(String left, Object right);
    public static String plus(Object left, String right);
}

// ---- Values

@$Complete public abstract class Number implements Serializable {
    public byte byteValue();
    public short shortValue();
    public abstract int intValue();
    public abstract long longValue();
    public abstract float floatValue();
    public abstract double doubleValue();
}
public class Boolean implements Comparable<Boolean>, Serializable {
    public static Class<Boolean> TYPE;
    public static Boolean TRUE, FALSE;
    public static Boolean valueOf(Object value);
    public static boolean parseBoolean(String text);
    public boolean booleanValue();
}
public class Character implements Comparable<Character>, Serializable {
    public static Class<Character> TYPE;
    public static char MIN_VALUE, MAX_VALUE;
    public static Character valueOf(char value);
    public char charValue();
}
public class Byte extends Number implements Comparable<Byte> {
    public static Class<Byte> TYPE;
    public static byte MIN_VALUE, MAX_VALUE;
    public static Byte valueOf(Object... value);
    public static byte parseByte(Object... text);
}
public class Short extends Number implements Comparable<Short> {
    public static Class<Short> TYPE;
    public static short MIN_VALUE, MAX_VALUE;
    public static Short valueOf(Object... value);
    public static short parseShort(Object... text);
}
public class Integer extends Number implements Comparable<Integer> {
    public static Class<Integer> TYPE;
    public static int MIN_VALUE, MAX_VALUE;
    public static Integer valueOf(Object... value);
    public static int parseInt(Object... text);
    public static String toString(int value);
    public static String toString(int value, int radix);
    public static String toHexString(int value);
}
public class Long extends Number implements Comparable<Long> {
    public static Class<Long> TYPE;
    public static long MIN_VALUE, MAX_VALUE;
    public static Long valueOf(Object... value);
    public static long parseLong(Object... text);
    public static String toString(long value);
    public static String toString(long value, int radix);
}
public class Float extends Number implements Comparable<Float> {
    public static Class<Float> TYPE;
    public static float MIN_VALUE, MAX_VALUE, NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY;
    public static Float valueOf(Object value);
    public static float parseFloat(String text);
    public static String toString(float value);
}
public class Double extends Number implements Comparable<Double> {
    public static Class<Double> TYPE;
    public static double MIN_VALUE, MAX_VALUE, NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY;
    public static Double valueOf(Object value);
    public static double parseDouble(String text);
    public static String toString(double value);
}
public class Void {}

@$Complete public interface CharSequence {
    int length();
    char charAt(int index);
    CharSequence subSequence(int start, int end);
    default boolean isEmpty() {}
    default IntStream chars() {}
    default IntStream codePoints() {}
    default void getChars(int from, int to, char[] target, int at) {}
    static int compare(CharSequence first, CharSequence second) {}
}
public class String implements CharSequence, Comparable<String>, Serializable {
    public static String valueOf(Object... value);
    public static String format(Object... values);
    public static String join(Object... values);
    public String formatted(Object... values);
    public String substring(int... bounds);
    public String concat(String other);
    public String repeat(int count);
    public String replace(Object old, Object replacement);
    public String replaceAll(String pattern, String replacement);
    public String replaceFirst(String pattern, String replacement);
    public String toLowerCase(Object... locale);
    public String toUpperCase(Object... locale);
    public String trim();
    public String strip();
    public String intern();
    public String[] split(Object... pattern);
    public Stream<String> lines();
    public char[] toCharArray();
    public byte[] getBytes(Object... charset);
    public int length();
    public char charAt(int index);
    public int codePointAt(int index);
    public int indexOf(Object... wanted);
    public int lastIndexOf(Object... wanted);
    public boolean isEmpty();
    public boolean contains(CharSequence part);
    public boolean startsWith(Object... prefix);
    public boolean endsWith(String suffix);
    public boolean matches(String pattern);
    public boolean equalsIgnoreCase(String other);
}
@$Complete public interface Appendable {
    Appendable append(char value);
    Appendable append(CharSequence text);
    Appendable append(CharSequence text, int from, int to);
}
@$Complete public interface Readable {
    int read(java.nio.CharBuffer a);
}
public class StringBuilder implements CharSequence, Appendable, Comparable<StringBuilder>, Serializable {
    public StringBuilder append(Object value);
    public StringBuilder append(char value);
    public StringBuilder append(CharSequence text);
    public StringBuilder append(CharSequence text, int from, int to);
    public StringBuilder append(char[] text, int from, int count);
    public StringBuilder insert(Object... value);
    public StringBuilder reverse();
    public String substring(int... bounds);
}
public class StringBuffer implements CharSequence, Appendable, Comparable<StringBuffer>, Serializable {
    public StringBuffer append(Object value);
    public StringBuffer append(char value);
    public StringBuffer append(CharSequence text);
    public StringBuffer append(CharSequence text, int from, int to);
    public StringBuffer append(char[] text, int from, int count);
}

// ---- Common bases

@$Complete public interface Cloneable {}
@$Complete public interface Runnable { void run(); }
@$Complete public interface AutoCloseable { void close(); }
@$Complete public interface Comparable<T> { int compareTo(T other); }
@$Complete public interface Iterable<T> {
    Iterator<T> iterator();
    default void forEach(Consumer<T> action) {}
    default Spliterator<T> spliterator() {}
}
@$Complete public abstract class Record {}
@$Complete public abstract class Enum<E> implements Comparable<E>, Serializable {
    public static <T> T valueOf(Class<T> type, String name);
    public String name();
    public int ordinal();
    public int compareTo(E other);
    public Class<E> getDeclaringClass();
    public Optional<?> describeConstable();
}

@$Complete public class Throwable implements Serializable {
    public String getMessage();
    public String getLocalizedMessage();
    public Throwable getCause();
    public Throwable initCause(Throwable cause);
    public Throwable fillInStackTrace();
    public Throwable[] getSuppressed();
    public void addSuppressed(Throwable other);
    public StackTraceElement[] getStackTrace();
    public void setStackTrace(StackTraceElement[] trace);
    public void printStackTrace();
    public void printStackTrace(PrintStream out);
    public void printStackTrace(PrintWriter out);
}
@$Complete public class Error extends Throwable {}
@$Complete public class Exception extends Throwable {}
@$Complete public class RuntimeException extends Exception {}
@$Complete public class IllegalArgumentException extends RuntimeException {}
@$Complete public class IllegalStateException extends RuntimeException {}
@$Complete public class AssertionError extends Error {}
@$Complete public class ArithmeticException extends RuntimeException {}
public class ClassCastException extends RuntimeException {}
@$Complete public class IndexOutOfBoundsException extends RuntimeException {}
@$Complete public class NullPointerException extends RuntimeException {}
public class NumberFormatException extends IllegalArgumentException {}
@$Complete public class SecurityException extends RuntimeException {}
@$Complete public class UnsupportedOperationException extends RuntimeException {}
public class InterruptedException extends Exception {}
public class CloneNotSupportedException extends Exception {}
public class ReflectiveOperationException extends Exception {}
public class ClassNotFoundException extends ReflectiveOperationException {}
public class IllegalAccessException extends ReflectiveOperationException {}
public class InstantiationException extends ReflectiveOperationException {}
public class NoSuchFieldException extends ReflectiveOperationException {}
public class NoSuchMethodException extends ReflectiveOperationException {}

// ---- The runtime

public class Class<T> implements Type, GenericDeclaration, AnnotatedElement, Serializable {
    public static Class<?> forName(Object... name);
    public T cast(Object value);
    public T newInstance();
    public T[] getEnumConstants();
    public <U> Class<U> asSubclass(Class<U> type);
    public Class<?> getSuperclass();
    public Class<?> getComponentType();
    public Class<?> getEnclosingClass();
    public Class<?> getDeclaringClass();
    public Class<?>[] getInterfaces();
    public Type getGenericSuperclass();
    public Type[] getGenericInterfaces();
    public TypeVariable<?>[] getTypeParameters();
    public Constructor<T> getConstructor(Class<?>... parameters);
    public Constructor<T> getDeclaredConstructor(Class<?>... parameters);
    public Method getMethod(String name, Class<?>... parameters);
    public Method getDeclaredMethod(String name, Class<?>... parameters);
    public Method[] getMethods();
    public Method[] getDeclaredMethods();
    public Field getField(String name);
    public Field getDeclaredField(String name);
    public Field[] getDeclaredFields();
    public ClassLoader getClassLoader();
    public Package getPackage();
    public InputStream getResourceAsStream(String name);
    public String getName();
    public String getSimpleName();
    public String getCanonicalName();
    public int getModifiers();
}
public abstract class ClassLoader { public InputStream getResourceAsStream(String name); }
public class StackTraceElement implements Serializable {}
public class Thread implements Runnable { public String getName(); }
public class ThreadLocal<T> {
    public static <S> ThreadLocal<S> withInitial(Supplier<S> supplier);
    public T get();
}
public class InheritableThreadLocal<T> extends ThreadLocal<T> {}
public class System {
    public static InputStream in;
    public static PrintStream out, err;
    public static long currentTimeMillis();
    public static long nanoTime();
    public static String lineSeparator();
    public static String getProperty(String... key);
}
public class Math {
    public static double E, PI;
    public static int min(int a, int b);
    public static long min(long a, long b);
    public static float min(float a, float b);
    public static double min(double a, double b);
    public static int max(int a, int b);
    public static long max(long a, long b);
    public static float max(float a, float b);
    public static double max(double a, double b);
}

public @interface Deprecated {}
public @interface FunctionalInterface {}
public @interface Override {}
public @interface SafeVarargs {}
public @interface SuppressWarnings {}

// ---- The package's other names, without which they would count as missing

public class AbstractMethodError extends IncompatibleClassChangeError {}
public class ArrayIndexOutOfBoundsException extends IndexOutOfBoundsException {}
public class ArrayStoreException extends RuntimeException {}
public class BootstrapMethodError extends LinkageError {}
public class ClassCircularityError extends LinkageError {}
public class ClassFormatError extends LinkageError {}
public abstract class ClassValue<T> { public T get(Class<?> type); }
public class Compiler {}
public class EnumConstantNotPresentException extends RuntimeException {}
public class ExceptionInInitializerError extends LinkageError {}
public class IllegalAccessError extends IncompatibleClassChangeError {}
public class IllegalCallerException extends RuntimeException {}
public class IllegalMonitorStateException extends RuntimeException {}
public class IllegalThreadStateException extends IllegalArgumentException {}
public class IncompatibleClassChangeError extends LinkageError {}
public class InstantiationError extends IncompatibleClassChangeError {}
public class InternalError extends VirtualMachineError {}
public class LayerInstantiationException extends RuntimeException {}
public class LinkageError extends Error {}
public class Module implements AnnotatedElement {}
public class ModuleLayer {}
public class NegativeArraySizeException extends RuntimeException {}
public class NoClassDefFoundError extends LinkageError {}
public class NoSuchFieldError extends IncompatibleClassChangeError {}
public class NoSuchMethodError extends IncompatibleClassChangeError {}
public class OutOfMemoryError extends VirtualMachineError {}
public class Package implements AnnotatedElement { public String getName(); }
public class Process {}
public class ProcessBuilder {}
public interface ProcessHandle extends Comparable<ProcessHandle> {}
public class Runtime {}
public class RuntimePermission implements Serializable {}
public class SecurityManager {}
public class StackOverflowError extends VirtualMachineError {}
public class StackWalker {}
public class StrictMath {}
public class StringIndexOutOfBoundsException extends IndexOutOfBoundsException {}
public class ThreadDeath extends Error {}
public class ThreadGroup {}
public class TypeNotPresentException extends RuntimeException {}
public class UnknownError extends VirtualMachineError {}
public class UnsatisfiedLinkError extends LinkageError {}
public class UnsupportedClassVersionError extends ClassFormatError {}
public class VerifyError extends LinkageError {}
public class VirtualMachineError extends Error {}
public class MatchException extends RuntimeException {}
public class WrongThreadException extends RuntimeException {}
public class ScopedValue<T> { public T get(); }
public class IO {}
