package java.lang.reflect;

@$Complete public interface Type { default String getTypeName() {} }
public interface ParameterizedType extends Type {
    Type getRawType();
    Type getOwnerType();
    Type[] getActualTypeArguments();
}
public interface GenericArrayType extends Type { Type getGenericComponentType(); }
public interface WildcardType extends Type {
    Type[] getUpperBounds();
    Type[] getLowerBounds();
}
public interface TypeVariable<D> extends Type, AnnotatedElement {
    Type[] getBounds();
    String getName();
}

public interface AnnotatedElement {
    default <A> A getAnnotation(Class<A> type) {}
    default <A> A getDeclaredAnnotation(Class<A> type) {}
    default <A> A[] getAnnotationsByType(Class<A> type) {}
}
public interface GenericDeclaration extends AnnotatedElement {}
public interface Member {
    String getName();
    int getModifiers();
    Class<?> getDeclaringClass();
}
public class AccessibleObject implements AnnotatedElement {}
public abstract class Executable extends AccessibleObject implements Member, GenericDeclaration {
    public Class<?>[] getParameterTypes();
    public Type[] getGenericParameterTypes();
    public Parameter[] getParameters();
}
public class Constructor<T> extends Executable { public T newInstance(Object... arguments); }
public class Method extends Executable {
    public Object invoke(Object... arguments);
    public Class<?> getReturnType();
    public Type getGenericReturnType();
}
public class Field extends AccessibleObject implements Member {
    public Object get(Object owner);
    public Class<?> getType();
    public Type getGenericType();
}
public class Parameter implements AnnotatedElement { public Class<?> getType(); }
@$Complete public interface InvocationHandler { Object invoke(Object proxy, Method method, Object[] arguments); }
public class InvocationTargetException extends ReflectiveOperationException {}
