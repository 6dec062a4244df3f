// Method handles, VarHandles, dynamic proxies, core reflection and annotations.
import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import static java.lang.invoke.MethodType.methodType;

public class Handles {
    @Retention(RetentionPolicy.RUNTIME) @interface Tag { String value(); long[] sizes() default {1, 2}; ElementType kind() default ElementType.FIELD; }
    interface Greeter { String greet(String name, long times); default int answer() { return 42; } }
    interface Action { Object run() throws Throwable; }
    static class Parent { String name() { return "parent"; } }
    static class Child extends Parent { @Override String name() { return "child"; } }

    @Tag("count") volatile long count; byte small; static String text = "old";
    Handles(long count) { this.count = count; }
    @Tag(value = "mix", sizes = 9) static double mix(int a, long b, double c) { return a * 100 + b * 10 + c; }
    private static void fail() { throw new IllegalStateException("inner"); }

    static void show(String what, Action action) {
        try { System.out.println(what + " " + action.run()); }
        catch (Throwable t) { System.out.println(what + " threw " + t.getClass().getName() + (t instanceof InvocationTargetException ? " " + t.getCause() : "")); }
    }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        Class<Handles> me = Handles.class;
        MethodHandle mix = lookup.findStatic(me, "mix", methodType(double.class, int.class, long.class, double.class));
        show("exact", () -> (double) mix.invokeExact(1, 2L, 0.5));
        show("inexact", () -> (double) mix.invokeExact(1, 2, 0.5));
        show("converted", () -> mix.invoke((byte) 1, Integer.valueOf(2), 3f));
        show("spread", () -> MethodHandles.insertArguments(mix, 1, 7L).invokeWithArguments(List.of(1, 0.25)));
        show("virtual", () -> lookup.findVirtual(Parent.class, "name", methodType(String.class)).invoke(new Child()));
        show("null receiver", () -> lookup.findVirtual(Parent.class, "name", methodType(String.class)).invoke((Parent) null));
        show("interface", () -> lookup.findVirtual(List.class, "size", methodType(int.class)).invoke(List.of(1, 2, 3)));
        show("missing", () -> lookup.findStatic(me, "mix", methodType(void.class)));
        show("private", () -> lookup.findGetter(String.class, "hash", int.class));
        double total = 0;
        for (int i = 0; i < 400; i++) total += (double) mix.invokeExact(i, (long) i, 0.5);
        System.out.println("hot " + total);

        Handles target = (Handles) lookup.findConstructor(me, methodType(void.class, long.class)).invokeExact(5L);
        VarHandle count = lookup.findVarHandle(me, "count", long.class), small = lookup.findVarHandle(me, "small", byte.class);
        show("cas", () -> count.compareAndSet(target, 5L, 1L << 40) + " " + count.compareAndExchange(target, 5L, 0L) + " " + count.getAndAdd(target, 3));
        show("byte", () -> small.getAndBitwiseOr(target, (byte) 0x81) + " " + target.small);
        show("static", () -> lookup.findStaticVarHandle(me, "text", String.class).getAndSet("new") + text);
        show("view", () -> Long.toHexString((long) MethodHandles.byteArrayViewVarHandle(long[].class, java.nio.ByteOrder.BIG_ENDIAN).get("abcdefghijk".getBytes(), 3)));

        Greeter proxy = (Greeter) Proxy.newProxyInstance(me.getClassLoader(), new Class<?>[] {Greeter.class},
            (p, m, a) -> m.isDefault() ? InvocationHandler.invokeDefault(p, m, a) : m.getName() + Arrays.toString(a));
        show("proxy", () -> proxy.greet("you", 2) + proxy.answer() + proxy);
        show("proxy result", proxy::hashCode);
        Method method = me.getDeclaredMethod("mix", int.class, long.class, double.class);
        for (int i = 0; i < 40; i++) total += (Double) method.invoke(null, 'a', (short) i, 1L);
        System.out.println("reflected " + total + " " + method);
        show("narrowing", () -> method.invoke(null, 1L, 1L, 1L));
        show("arity", () -> method.invoke(null));
        show("wrapped", () -> me.getDeclaredMethod("fail").invoke(null));
        show("annotation", () -> Arrays.toString(method.getAnnotation(Tag.class).sizes()) + me.getDeclaredField("count").getAnnotation(Tag.class).kind());
        show("array", () -> Array.newInstance(int.class, 2, 3).getClass().getSimpleName() + Array.getDouble(new char[] {'a'}, 0));
    }
}
