// Fields, methods, constructors and parameters as reflection describes them, with their annotations.
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

public class Members {
    @Retention(RetentionPolicy.RUNTIME)
    @interface All {
        byte b() default 1;
        long j() default 1L << 40;
        float f() default 1.5f;
        double d() default -0.0;
        String s() default "\u00e9\u4e16";
        Class<?> c() default int[].class;
        ElementType[] e() default {ElementType.TYPE};
    }

    @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE) @interface Use { int value(); }
    @Retention(RetentionPolicy.RUNTIME) @interface Tag { String value(); }

    @All(b = 2)
    abstract static class Sample<T> extends @Use(1) Object implements Comparable<Sample<T>> {
        static final long CONSTANT = 7;
        static int counter = Integer.parseInt("3");
        @Tag("field") protected transient volatile List<@Use(2) T> items;
        public final int fixed;

        @Tag("constructor") public Sample(@Tag("first") int fixed, String... rest) throws java.io.IOException { this.fixed = fixed; }
        private Sample() { fixed = 0; }
        @Tag("method") public synchronized <E extends Exception> @Use(3) T[] pick(long a, @Tag("second") T b) throws E, Error { return null; }
        native void elsewhere();
        protected abstract void later();
        public int compareTo(Sample<T> other) { return 0; }
    }

    record Pair(@Tag("left") int left, @Use(4) String right) {}

    static List<String> sorted(Object[] members) {
        return Arrays.stream(members).map(String::valueOf).sorted().toList();
    }

    public static void main(String[] args) throws Exception {
        Class<?> c = Sample.class;
        for (Object[] members : List.of(c.getDeclaredFields(), c.getFields(), c.getDeclaredMethods(),
                c.getDeclaredConstructors(), c.getConstructors(), int[].class.getDeclaredMethods(), int.class.getDeclaredFields()))
            System.out.println(sorted(members));
        Method pick = c.getMethod("pick", long.class, Object.class);
        Constructor<?> constructor = c.getConstructor(int.class, String[].class);
        Field items = c.getDeclaredField("items");
        Outcomes.show("generic", () -> List.of(pick.toGenericString(), constructor.toGenericString(), items.toGenericString()));
        Outcomes.show("bridge", () -> c.getDeclaredMethod("compareTo", Object.class).isBridge() + " " + constructor.isVarArgs());
        All all = c.getAnnotation(All.class);
        Outcomes.show("values", () -> List.of(all.b(), all.j(), all.f(), all.d(), all.s().chars().sum(), all.c(), all.e()[0]));
        Outcomes.show("default", () -> All.class.getMethod("j").getDefaultValue());
        Outcomes.show("on members", () -> new Object[] {pick.getAnnotations(), constructor.getAnnotations(), items.getAnnotations()});
        Outcomes.show("on parameters", () -> new Object[] {pick.getParameterAnnotations(), constructor.getParameterAnnotations()});
        Outcomes.show("on types", () -> List.of(c.getAnnotatedSuperclass(), items.getAnnotatedType(), pick.getAnnotatedReturnType()));
        RecordComponent[] parts = Pair.class.getRecordComponents();
        Outcomes.show("on components", () -> new Object[] {parts[0].getAnnotations(), parts[1].getAnnotatedType()});
        Outcomes.show("unnamed parameters", () -> pick.getParameters());
        Outcomes.show("named parameters", () -> Pair.class.getDeclaredConstructors()[0].getParameters());
        Outcomes.show("initialised on access", () -> c.getDeclaredField("counter").getInt(null));
        for (Field field : List.of(c.getDeclaredField("CONSTANT"), Pair.class.getDeclaredField("left")))
            Outcomes.show("trusted final", () -> {
                field.setAccessible(true);
                field.set(new Pair(1, ""), 2);
                return "written";
            });
        Outcomes.show("no injected field", () -> Arrays.stream(Class.class.getDeclaredFields()).anyMatch(f -> f.getName().equals("pointer")));
    }
}
