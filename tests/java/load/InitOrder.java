// What triggers class initialization and in which order, including circular, failed and contended initializers.
import java.util.*;

public class InitOrder {
    static int note(String s) { System.out.println("  init " + s); return s.length(); }
    interface Bare { int X = note("Bare"); }
    interface WithDefault { int Y = note("WithDefault"); default void m() { } }
    interface SubBare extends WithDefault { int Z = note("SubBare"); }
    static class Parent { static int inherited = note("Parent"); static void call() { } }
    static class Child extends Parent implements Bare, SubBare { static final String CONSTANT = "k"; static { note("Child"); } }
    static class Ping { static int value = Pong.value + 1; }
    static class Pong { static int value = Ping.value + 10; }
    static class Eager { static Eager instance = new Eager(); static int late = 5; int seen = late; }
    static class Broken { static int value = 1; static { touch(); if (value > 0) throw new IllegalStateException("broken"); } static void touch() { value++; } }
    static class BrokenChild extends Broken { static { note("BrokenChild"); } }
    static class Fatal { static { if (true) throw new AssertionError("fatal"); } }
    static class Created { static { note("Created"); } Created(int n) { } }
    static class Slow {
        static int runs, value;
        static { runs++; try { Thread.sleep(100); } catch (InterruptedException e) { throw new Error(e); } value = 7; }
    }

    static void step(String what, Runnable r) {
        System.out.println(what);
        try { r.run(); } catch (Error e) { System.out.println("  " + e.getClass().getName() + (e instanceof ExceptionInInitializerError ? " " + e.getCause() : "")); }
    }

    public static void main(String[] args) throws Exception {
        step("passive uses", () -> { Object o = new Child[1][1]; boolean b = o instanceof Child; String s = Child.CONSTANT + Child.class.getName(); });
        Class.forName("InitOrder$Child", false, InitOrder.class.getClassLoader()).getDeclaredMethods();
        step("inherited statics", () -> { Child.call(); Child.inherited++; });
        step("instance", () -> new Child());
        step("interface field", () -> { int x = Child.X + Child.Z; });
        step("new before arguments", () -> new Created(note("argument")));
        System.out.println(Ping.value + " " + Pong.value + " " + Eager.instance.seen + " " + Eager.late);
        for (int i = 0; i < 2; i++) step("broken field", () -> Broken.value++);
        step("broken method", () -> Broken.touch());
        step("broken child", () -> new BrokenChild());
        for (int i = 0; i < 2; i++) step("fatal", () -> new Fatal());
        int[] seen = new int[6];
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < seen.length; i++) { int slot = i; threads.add(new Thread(() -> seen[slot] = Slow.value)); }
        threads.forEach(Thread::start);
        System.gc();
        for (Thread t : threads) t.join();
        System.out.println(Arrays.toString(seen) + " runs " + Slow.runs);
    }
}
