// Loader constraints: on resolving, on overriding, on later loading, and through a third loader.
import java.util.*;

public class Constraints {
    public static class Token { }
    public static class Shared {
        public static Token field;
        public static Token make() { return null; }
        public static void take(Token[][] tokens) { }
        public Token overridden() { return null; }
    }
    public interface Source { Token next(); }
    public static class CallsMethod implements Runnable { public void run() { Shared.make(); } }
    public static class PassesArray implements Runnable { public void run() { Shared.take(null); } }
    public static class ReadsField implements Runnable { public void run() { Object o = Shared.field; } }
    public static class Overrides extends Shared implements Runnable { public Token overridden() { return null; } public void run() { } }
    public static class Implements implements Source, Runnable { public Token next() { return null; } public void run() { } }
    public static class NeverCalls implements Runnable { static boolean call; public void run() { if (call) Shared.make(); } }

    static final String PREFIX = "Constraints$";

    static class Own extends ClassLoader {
        final Set<String> own;
        Own(String name, ClassLoader parent, String... own) { super(name, parent); this.own = Set.of(own); }
        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!own.contains(name.replace(PREFIX, ""))) return super.loadClass(name, resolve);
            if (findLoadedClass(name) != null) return findLoadedClass(name);
            byte[] b = ClassFiles.read(name);
            return defineClass(name, b, 0, b.length);
        }
        void load(String name) throws Exception { Class.forName(PREFIX + name, false, this); }
        void run(String name) throws Exception { ((Runnable) Class.forName(PREFIX + name, true, this).getConstructor().newInstance()).run(); }
    }
    interface Step { void run() throws Exception; }
    static void show(String what, Step step) throws Exception {
        try { step.run(); System.out.println(what + ": fine"); }
        catch (LinkageError e) { System.out.println(what + ": " + e.toString().replaceAll(" @[0-9a-f]+", "").replace(PREFIX, "")); }
    }

    public static void main(String[] args) throws Exception {
        ClassLoader app = Constraints.class.getClassLoader();
        for (String user : List.of("CallsMethod", "PassesArray", "ReadsField", "Overrides", "Implements", "NeverCalls")) {
            Own parent = new Own("parent", app, "Shared", "Source", "Token"), child = new Own("child", parent, user, "Token");
            parent.load("Token");
            child.load("Token");
            show(user + " after both loaded", () -> child.run(user));

            Own late = new Own("late", parent, user, "Token");
            show(user + " before loading", () -> late.run(user));
            System.gc();
            show(user + ", then loading", () -> late.load("Token"));
            show(user + " in agreement", () -> new Own("agreeing", parent, user).run(user));
        }

        Own hub = new Own("hub", app, "Shared", "Token");
        Own left = new Own("left", hub, "CallsMethod", "Token"), right = new Own("right", hub, "CallsMethod", "Token");
        left.run("CallsMethod");
        right.run("CallsMethod");
        show("first of three", () -> left.load("Token"));
        show("second of three", () -> right.load("Token"));
    }
}
