package java.util.regex;

import java.io.Serializable;

public class Pattern implements Serializable {
    public static Pattern compile(Object... pattern);
    public Matcher matcher(CharSequence text);
}
public interface MatchResult { String group(Object... group); }
public class Matcher implements MatchResult {}
