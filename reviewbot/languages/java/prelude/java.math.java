package java.math;

public class BigInteger extends Number implements Comparable<BigInteger> {
    public static BigInteger ZERO, ONE, TEN;
    public static BigInteger valueOf(long value);
    public BigInteger add(BigInteger other);
    public BigInteger subtract(BigInteger other);
    public BigInteger multiply(BigInteger other);
}
public class BigDecimal extends Number implements Comparable<BigDecimal> {
    public static BigDecimal ZERO, ONE, TEN;
    public static BigDecimal valueOf(Object... value);
    public BigDecimal add(Object... other);
    public BigDecimal subtract(Object... other);
    public BigDecimal multiply(Object... other);
    public BigDecimal divide(Object... other);
}
