package java.time;

import java.io.Serializable;

public class Duration implements Comparable<Duration>, Serializable {
    public static Duration ZERO;
    public static Duration ofMillis(long amount);
    public static Duration ofSeconds(long... amount);
    public static Duration ofMinutes(long amount);
    public static Duration ofHours(long amount);
    public static Duration ofDays(long amount);
    public long toMillis();
    public long toNanos();
}
public class Instant implements Comparable<Instant>, Serializable {
    public static Instant now(Object... clock);
    public static Instant parse(CharSequence text);
    public static Instant ofEpochMilli(long millis);
    public long toEpochMilli();
}
public class LocalDate implements Comparable<Object>, Serializable {
    public static LocalDate now(Object... clock);
    public static LocalDate of(Object... fields);
    public static LocalDate parse(Object... text);
}
public class LocalDateTime implements Comparable<Object>, Serializable {
    public static LocalDateTime now(Object... clock);
    public static LocalDateTime of(Object... fields);
    public static LocalDateTime parse(Object... text);
}
