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

@$Complete public abstract class InputStream implements Closeable {
    public int available();
    public void mark(int a);
    public boolean markSupported();
    public static InputStream nullInputStream();
    public int read();
    public int read(byte[] a);
    public int read(byte[] a, int b, int c);
    public byte[] readAllBytes();
    public byte[] readNBytes(int a);
    public int readNBytes(byte[] a, int b, int c);
    public void reset();
    public long skip(long a);
    public void skipNBytes(long a);
    public long transferTo(OutputStream a);
}
public class ByteArrayInputStream extends InputStream {}
public class FileInputStream extends InputStream {}
@$Complete public class FilterInputStream extends InputStream {
    protected InputStream in;
}
public class BufferedInputStream extends FilterInputStream {}
public class DataInputStream extends FilterInputStream implements DataInput {}

@$Complete public abstract class OutputStream implements Closeable, Flushable {
    public static OutputStream nullOutputStream();
    public void write(byte[] a);
    public void write(int a);
    public void write(byte[] a, int b, int c);
}
public class ByteArrayOutputStream extends OutputStream { public byte[] toByteArray(); }
public class FileOutputStream extends OutputStream {}
@$Complete public class FilterOutputStream extends OutputStream {
    protected OutputStream out;
}
public class BufferedOutputStream extends FilterOutputStream {}
public class DataOutputStream extends FilterOutputStream implements DataOutput {}
public class PrintStream extends FilterOutputStream implements Appendable {
    public PrintStream append(char a);
    public PrintStream append(CharSequence a);
    public PrintStream append(CharSequence a, int b, int c);
}

@$Complete public abstract class Reader implements Readable, Closeable {
    protected Object lock;
    public void mark(int a);
    public boolean markSupported();
    public static Reader nullReader();
    public int read();
    public int read(char[] a);
    public int read(char[] a, int b, int c);
    public String readAllAsString();
    public java.util.List<String> readAllLines();
    public boolean ready();
    public void reset();
    public long skip(long a);
    public long transferTo(Writer a);
}
public class BufferedReader extends Reader { public String readLine(); }
public class CharArrayReader extends Reader {}
public class InputStreamReader extends Reader {}
public class FileReader extends InputStreamReader {}
public class StringReader extends Reader {}

@$Complete public abstract class Writer implements Appendable, Closeable, Flushable {
    protected Object lock;
    public Writer append(char a);
    public Writer append(CharSequence a);
    public Writer append(CharSequence a, int b, int c);
    public static Writer nullWriter();
    public void write(char[] a);
    public void write(int a);
    public void write(String a);
    public void write(char[] a, int b, int c);
    public void write(String a, int b, int c);
}
public class BufferedWriter extends Writer {}
public class CharArrayWriter extends Writer {
    public CharArrayWriter append(char a);
    public CharArrayWriter append(CharSequence a);
    public CharArrayWriter append(CharSequence a, int b, int c);
}
public class OutputStreamWriter extends Writer {}
public class FileWriter extends OutputStreamWriter {}
public class PrintWriter extends Writer {
    public PrintWriter append(char a);
    public PrintWriter append(CharSequence a);
    public PrintWriter append(CharSequence a, int b, int c);
}
public class StringWriter extends Writer {
    public StringWriter append(char a);
    public StringWriter append(CharSequence a);
    public StringWriter append(CharSequence a, int b, int c);
}
