package java.io;

@$Complete public interface Serializable {}
@$Complete public interface Closeable extends AutoCloseable { void close(); }
@$Complete public interface Flushable { void flush(); }
public interface DataInput {}
public interface DataOutput {}

@$Complete public class IOException extends Exception {}
@$Complete public class EOFException extends IOException {}
@$Complete public class FileNotFoundException extends IOException {}
public class UnsupportedEncodingException extends IOException {}
@$Complete public class UncheckedIOException extends RuntimeException { public IOException getCause(); }

public class File implements Comparable<File>, Serializable {
    public File getParentFile();
    public File getAbsoluteFile();
    public File[] listFiles(Object... filter);
    public String getName();
    public String getPath();
    public String getAbsolutePath();
    public java.nio.file.Path toPath();
}

public abstract class InputStream implements Closeable {}
public class ByteArrayInputStream extends InputStream {}
public class FileInputStream extends InputStream {}
public class FilterInputStream extends InputStream {}
public class BufferedInputStream extends FilterInputStream {}
public class DataInputStream extends FilterInputStream implements DataInput {}

public abstract class OutputStream implements Closeable, Flushable {}
public class ByteArrayOutputStream extends OutputStream { public byte[] toByteArray(); }
public class FileOutputStream extends OutputStream {}
public class FilterOutputStream extends OutputStream {}
public class BufferedOutputStream extends FilterOutputStream {}
public class DataOutputStream extends FilterOutputStream implements DataOutput {}
public class PrintStream extends FilterOutputStream implements Appendable {}

public abstract class Reader implements Readable, Closeable {}
public class BufferedReader extends Reader { public String readLine(); }
public class CharArrayReader extends Reader {}
public class InputStreamReader extends Reader {}
public class FileReader extends InputStreamReader {}
public class StringReader extends Reader {}

public abstract class Writer implements Appendable, Closeable, Flushable {}
public class BufferedWriter extends Writer {}
public class CharArrayWriter extends Writer {}
public class OutputStreamWriter extends Writer {}
public class FileWriter extends OutputStreamWriter {}
public class PrintWriter extends Writer {}
public class StringWriter extends Writer {}
