package java.net;

import java.io.Serializable;

public class URL implements Serializable {
    public URI toURI();
    public String toExternalForm();
}
public class URI implements Comparable<URI>, Serializable {
    public static URI create(String text);
    public URL toURL();
}
