package java.nio.file;

import java.io.*;

public interface Watchable {}
public interface Path extends Comparable<Path>, Iterable<Path>, Watchable {
    static Path of(Object... parts) {}
    Path resolve(Object other);
    Path getParent();
    Path getFileName();
    Path toAbsolutePath();
    File toFile();
}
public class Paths { public static Path get(Object... parts); }
public class Files {
    public static InputStream newInputStream(Path path, Object... options);
    public static OutputStream newOutputStream(Path path, Object... options);
    public static BufferedReader newBufferedReader(Path path, Object... charset);
    public static BufferedWriter newBufferedWriter(Path path, Object... options);
    public static byte[] readAllBytes(Path path);
    public static String readString(Path path, Object... charset);
}
