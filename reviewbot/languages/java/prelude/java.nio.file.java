package java.nio.file;

import java.io.File;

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
