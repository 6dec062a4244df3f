// Method.invoke and Constructor.newInstance: dispatch, conversions, wrapped exceptions, and generated accessors.
// flags: -Xss256k
import java.lang.reflect.*;
import java.util.*;

public class Invocation {
    interface Named { default String name() { return "default"; } }
    static class Parent implements Named {
        String open() { return "parent"; }
        private String secret() { return "parent's secret"; }
    }
    static class Child extends Parent {
        Child() {}
        Child(double weight, String label) { throw new IllegalStateException(label + weight); }
        @Override String open() { return "child"; }
        String secret() { return "child's secret"; }
    }
    abstract static class Abstract {}
    static class Broken {
        static { if (true) throw new ArithmeticException("initializer"); }
        static void touch() {}
    }

    static boolean same(boolean x) { return x; }
    static byte same(byte x) { return x; }
    static char same(char x) { return x; }
    static short same(short x) { return x; }
    static int same(int x) { return x; }
    static long same(long x) { return x; }
    static float same(float x) { return x; }
    static double same(double x) { return x; }
    static String mixed(long a, Object b, double c, int[] d) { System.gc(); return a + " " + b + " " + c + " " + d[0]; }

    static int recurse(Method self) throws Throwable {
        try {
            return (int) self.invoke(null, self) + 1;
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    static Method method(Class<?> holder, String name, Class<?>... types) throws Exception {
        return holder.getDeclaredMethod(name, types);
    }

    public static void main(String[] args) throws Exception {
        Method open = method(Parent.class, "open");
        Outcomes.show("virtual", () -> open.invoke(new Child()));
        Outcomes.show("private", () -> method(Parent.class, "secret").invoke(new Child()));
        Outcomes.show("interface", () -> method(Named.class, "name").invoke(new Child()));
        Outcomes.show("array", () -> method(Object.class, "getClass").invoke(new int[0]));
        Outcomes.show("wrong receiver", () -> open.invoke("text"));
        Outcomes.show("too many", () -> open.invoke(new Child(), 1));
        try {
            open.invoke(null);
        } catch (NullPointerException e) {
            System.out.println("null receiver");
        }
        Object[] values = {true, (byte) -2, 'c', (short) -300, 1 << 20, -1L << 40, 0.5f, 0.25, "text", null};
        for (Class<?> type : List.of(boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class)) {
            List<Object> row = new ArrayList<>();
            for (Object value : values)
                try {
                    row.add(method(Invocation.class, "same", type).invoke(null, value));
                } catch (IllegalArgumentException e) {
                    row.add("-");
                }
            System.out.println(type + " " + row);
        }
        Method mixed = method(Invocation.class, "mixed", long.class, Object.class, double.class, int[].class);
        Outcomes.show("mixed", () -> mixed.invoke("ignored", 1, new StringBuilder("b"), 'c', new int[] {4}));
        Outcomes.show("mismatch", () -> mixed.invoke(null, 1, 2, 3, new long[1]));
        Outcomes.show("thrown", () -> Integer.class.getMethod("parseInt", String.class).invoke(null, "x"));
        Outcomes.show("constructed", () -> Child.class.getDeclaredConstructor().newInstance().open());
        Outcomes.show("constructor throws", () -> Child.class.getDeclaredConstructor(double.class, String.class).newInstance(2, "w"));
        Outcomes.show("abstract", () -> Abstract.class.getDeclaredConstructor().newInstance());
        Outcomes.show("initializer", () -> method(Broken.class, "touch").invoke(null));

        Method max = Math.class.getMethod("max", int.class, int.class);
        Constructor<StringBuilder> builder = StringBuilder.class.getConstructor(String.class);
        int total = 0;
        for (int i = 0; i < 40; i++)
            total += (int) max.invoke(null, i, 20) + builder.newInstance("ab").length();
        System.out.println("often: " + total);
        Outcomes.show("deep", () -> recurse(method(Invocation.class, "recurse", Method.class)));
    }
}
