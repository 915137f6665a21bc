package java.util.zip;

import java.io.*;

public class InflaterInputStream extends FilterInputStream {}
public class GZIPInputStream extends InflaterInputStream {}
public class ZipInputStream extends InflaterInputStream {}
public class DeflaterOutputStream extends FilterOutputStream {}
public class GZIPOutputStream extends DeflaterOutputStream {}
public class ZipOutputStream extends DeflaterOutputStream {}
