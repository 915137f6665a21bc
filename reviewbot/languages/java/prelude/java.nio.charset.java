package java.nio.charset;

public abstract class Charset implements Comparable<Charset> {
    public static Charset forName(Object... name);
    public static Charset defaultCharset();
    public String name();
    public String displayName(Object... locale);
}
public class StandardCharsets { public static Charset US_ASCII, ISO_8859_1, UTF_8, UTF_16; }
