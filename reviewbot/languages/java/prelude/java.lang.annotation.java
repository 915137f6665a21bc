package java.lang.annotation;

@$Complete public interface Annotation { Class<? extends Annotation> annotationType(); }
