// Classes which come and go never confuse long-lived code that has called them, whatever they reuse.
// flags: -XX:MetaspaceSize=1m
// needs: tracing
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

public class ClassChurn {
    public abstract static class Shape { public abstract int sides(); }
    public static class Three extends Shape implements IntSupplier {
        static Object unused;
        public int sides() { return 3; }
        public int getAsInt() { IntSupplier s = this::sides; return s.getAsInt() * 10; }
    }
    public static class Four extends Shape implements IntSupplier, Runnable {
        long a = 4, b; Object c = "c";
        public void run() { }
        public int getAsInt() { return ("" + a + c).length() * 20; }
        public int sides() { return (int) a; }
    }

    static boolean behaves(Class<?> c, int sides, boolean thoroughly) throws Throwable {
        Object o = c.getConstructor().newInstance();
        Object[] array = (Object[]) Array.newInstance(c, 1);
        array[0] = o;
        boolean right = true;
        for (int i = 0; i < 20; i++)
            right &= ((Shape) o).sides() == sides && ((IntSupplier) o).getAsInt() == 10 * sides && o instanceof Runnable == (sides == 4) && c.isInstance(array[0]);
        if (!thoroughly) return right;
        Method method = c.getMethod("sides");
        MethodHandle handle = MethodHandles.publicLookup().unreflect(method);
        IntSupplier proxy = (IntSupplier) Proxy.newProxyInstance(c.getClassLoader(), new Class<?>[] { IntSupplier.class }, (p, m, a) -> method.invoke(o));
        for (int i = 0; i < 200; i++) right &= proxy.getAsInt() == sides && (int) handle.invoke(o) == sides;
        return right;
    }

    public static void main(String[] args) throws Throwable {
        byte[] three = ClassFiles.read("ClassChurn$Three"), four = ClassFiles.read("ClassChurn$Four");
        Random random = new Random(5);
        int rounds = Integer.getInteger("rounds", 600), wrong = 0;
        for (int i = 0; i < rounds; i++) {
            int sides = 3 + random.nextInt(2);
            if (!behaves(new OneShotLoader().define(sides == 3 ? three : four), sides, i % 10 == 0)) wrong++;
            if (i < 200 && i % 20 == 0) { System.gc(); System.gc(); }
        }
        System.out.println(wrong + " of " + rounds + " misbehaved");
    }
}
