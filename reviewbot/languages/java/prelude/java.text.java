package java.text;

import java.io.Serializable;
import java.util.Date;

public abstract class Format implements Cloneable, Serializable { public String format(Object value); }
public class MessageFormat extends Format { public static String format(String pattern, Object... values); }
public abstract class DateFormat extends Format { public Date parse(String text); }
public class SimpleDateFormat extends DateFormat {}
public abstract class NumberFormat extends Format {}
public class DecimalFormat extends NumberFormat {}
public class ParseException extends Exception {}
