// Each thing that must keep a class loaded does, and the class goes once that thing has.
// needs: tracing
import java.lang.invoke.*;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.*;

public class Lifetimes {
    public static class Subject implements Callable<Object> {
        public static int count;
        public static MethodHandles.Lookup lookup() { return MethodHandles.lookup(); }
        public Object call() { return new Throwable(); }
        public static void around(Runnable r) { r.run(); }
    }
    public static class Heir extends Subject { }
    public static class Guest { }
    public static class Failing { static { if (true) throw new IllegalStateException(); } }
    public static class Trigger implements Runnable {
        public void run() { try { new Failing(); } catch (ExceptionInInitializerError expected) { } }
    }

    static class Loader extends OneShotLoader {
        Class<?> lent; // Given out once, by a loader that is not its parent's child.
        Class<?> define(String name) { return define(ClassFiles.read("Lifetimes$" + name)); }
        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (lent == null || !lent.getName().equals(name)) return super.loadClass(name);
            try { return lent; } finally { lent = null; }
        }
    }
    static Loader borrower(Class<?> lent) { Loader loader = new Loader(); loader.lent = lent; return loader; }
    static MethodHandles.Lookup lookupIn(Class<?> c) throws Exception { return (MethodHandles.Lookup) c.getMethod("lookup").invoke(null); }
    static Class<?> hidden(MethodHandles.Lookup host, String name, ClassOption... options) throws Exception {
        return host.defineHiddenClass(ClassFiles.read("Lifetimes$" + name), true, options).lookupClass();
    }

    interface Keeper { Object of(Class<?> c) throws Exception; }
    static Object held;
    static Reference<Class<?>> watched;
    static boolean survives() { System.gc(); System.gc(); return !watched.refersTo(null); }
    static void hold(Callable<Class<?>> maker, Keeper keeper) throws Exception {
        Class<?> c = maker.call();
        watched = new WeakReference<>(c);
        held = keeper.of(c);
    }
    static void check(String what, Callable<Class<?>> maker, Keeper keeper) throws Exception {
        hold(maker, keeper);
        boolean whileHeld = survives();
        held = null;
        System.out.println(what + ": " + (whileHeld ? "kept" : "not kept") + ", then " + (survives() ? "still loaded" : "unloaded"));
    }

    public static void main(String[] args) throws Exception {
        Callable<Class<?>> subject = () -> new Loader().define("Subject");
        check("nothing", subject, c -> null);
        check("instance", subject, c -> c.getConstructor().newInstance());
        check("loader", subject, Class::getClassLoader);
        check("array", subject, c -> Array.newInstance(c, 0, 0));
        check("array class", subject, Class::arrayType);
        check("module", subject, Class::getModule);
        check("stack trace", subject, c -> ((Callable<?>) c.getConstructor().newInstance()).call());
        check("subclass in another loader", subject, c -> borrower(c).define("Heir"));
        check("initiating loader", subject, c -> { Loader loader = borrower(c); Class.forName(c.getName(), false, loader); return loader; });
        check("hidden class of its loader", subject, c -> hidden(lookupIn(c), "Guest"));
        check("failure that it caused", () -> new Loader().define("Trigger"), c -> {
            Loader loader = (Loader) c.getClassLoader(), other = new Loader();
            loader.lent = other.define("Failing");
            ((Runnable) c.getConstructor().newInstance()).run();
            return other;
        });
        check("component of an array class", () -> subject.call().arrayType(), Class::componentType);

        Callable<Class<?>> weak = () -> hidden(MethodHandles.lookup(), "Subject");
        check("weak hidden class, by nothing", weak, c -> null);
        check("weak hidden class, by an instance", weak, c -> c.getConstructor().newInstance());
        check("weak hidden class, by an array", weak, c -> Array.newInstance(c, 1));
        check("weak hidden class, by a nestmate", weak, c -> hidden(lookupIn(c), "Guest", ClassOption.NESTMATE));
        check("weak hidden class, by a strong nestmate's loader", () -> hidden(lookupIn(subject.call()), "Subject"),
            c -> hidden(lookupIn(c), "Guest", ClassOption.NESTMATE, ClassOption.STRONG).getClassLoader());
        check("weak hidden class, by its loader", () -> hidden(lookupIn(subject.call()), "Guest"), Class::getClassLoader);
        check("strong hidden class, by its loader", () -> hidden(lookupIn(subject.call()), "Guest", ClassOption.STRONG), Class::getClassLoader);
    }
}
