// Parent-first and child-first loaders, one name in two loaders, duplicate definitions and the java.* ban.
import java.util.*;
import java.util.function.Supplier;

public class Delegation {
    static final String PLUGIN = "Delegation$Plugin", PART = "Delegation$Part";
    public static class Part { public static int uses; }
    public static class Plugin implements Supplier<String> {
        public String get() { return Part.class.getClassLoader().getName() + " " + ++Part.uses; }
    }
    public static class Open { String name() { return "Open"; } public String call() { return name(); } }
    public static class Sub extends Open { @Override String name() { return "Sub"; } }

    static class ChildFirst extends ClassLoader {
        final Set<String> own; final List<String> asked = new ArrayList<>();
        ChildFirst(String name, String... own) { super(name, Delegation.class.getClassLoader()); this.own = Set.of(own); }
        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!own.contains(name)) return super.loadClass(name, resolve);
            asked.add(name);
            Class<?> c = findLoadedClass(name);
            return c != null ? c : define(name, ClassFiles.read(name));
        }
        Class<?> define(String name, byte[] b) { return defineClass(name, b, 0, b.length); }
        boolean has(String name) { return findLoadedClass(name) != null; }
    }
    static Object create(ClassLoader loader, String name) throws Exception { return Class.forName(name, true, loader).getConstructor().newInstance(); }

    public static void main(String[] args) throws Exception {
        ChildFirst one = new ChildFirst("one", PLUGIN, PART), two = new ChildFirst("two", PLUGIN, PART), half = new ChildFirst("half", PLUGIN), none = new ChildFirst("none");
        for (ChildFirst loader : List.of(one, two, one, half, none)) {
            Object plugin = create(loader, PLUGIN);
            System.out.println(loader.getName() + ": " + ((Supplier<?>) plugin).get() + " " + (plugin instanceof Plugin) + " " + loader.asked);
        }
        Outcomes.showWithoutMessage("cast", () -> (Plugin) create(one, PLUGIN));
        Outcomes.showWithoutMessage("array store", () -> ((Object[]) new Plugin[1])[0] = create(one, PLUGIN));
        Outcomes.showWithoutMessage("array loader", () -> Class.forName("[[L" + PART + ";", false, two).getClassLoader().getName());
        Outcomes.showWithoutMessage("initiating loader", () -> half.has(PART) + " " + new ChildFirst("new").has(PART));
        Outcomes.showWithoutMessage("same package", () -> new Sub().call());
        Outcomes.showWithoutMessage("other runtime package", () -> ((Open) create(new ChildFirst("sub", "Delegation$Sub"), "Delegation$Sub")).call());
        Outcomes.showWithoutMessage("duplicate", () -> one.define(PART, ClassFiles.read(PART)));
        Outcomes.showWithoutMessage("wrong name", () -> none.define("Other", ClassFiles.read(PART)));
        Outcomes.showWithoutMessage("no name", () -> new ChildFirst("anonymous").define(null, ClassFiles.read(PART)).getName());
        Outcomes.showWithoutMessage("java package", () -> none.define("java.lang.Extra", ClassFiles.read(PART)));
        Outcomes.showWithoutMessage("missing", () -> Class.forName("no.Such", false, one));
        Outcomes.showWithoutMessage("slashes", () -> Class.forName("java/lang/String"));
        Outcomes.showWithoutMessage("boot cannot see app", () -> Class.forName(PART, false, null));
        Outcomes.showWithoutMessage("built-in", () -> String.class.getClassLoader() + " " + int[].class.getClassLoader() + " " + java.sql.Date.class.getClassLoader().getName()
            + " " + String.class.getModule() + " " + Delegation.class.getModule().isNamed());
    }
}
