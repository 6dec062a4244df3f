// An interface gains a default method after a subclass declared a protected or package-private method of that name.
// invokevirtual runs the subclass's, and invokeinterface refuses to (JVMS 6.5), whichever comes first, cold or hot.
import java.lang.invoke.*;

public class LateDefaultMethods {
    public interface OldGreeter { default String greet() { return "default"; } }
    public interface NewGreeter { default String greet() { return "default"; } }
    public static class OldBase implements OldGreeter {}
    public static class NewBase implements NewGreeter {}
    // The loader renames `early` to `greet`.
    public static class OldGuarded extends OldBase {}
    public static class NewGuarded extends NewBase { protected String early() { return "protected"; } }
    public static class OldLocal extends OldBase {}
    public static class NewLocal extends NewBase { String early() { return "package-private"; } }

    public static class Calls implements java.util.function.Supplier<Object> {
        static String virtually(OldBase receiver) { return receiver.greet(); }

        static String byInterface(OldGreeter receiver) {
            try { return receiver.greet(); } catch (IllegalAccessError e) { return "IllegalAccessError"; }
        }

        static String byHandle(OldBase receiver) {
            try {
                return (String) MethodHandles.lookup().findVirtual(OldBase.class, "greet", MethodType.methodType(String.class)).invokeExact(receiver);
            } catch (Throwable e) { return e.toString(); }
        }

        public Object get() {
            OldBase[] receivers = {new OldBase(), new OldGuarded(), new OldLocal()};
            for (int rounds : new int[] {0, 3000})
                for (OldBase receiver : receivers) {
                    for (int i = 0; i < rounds; i++) virtually(receiver);
                    System.out.println(virtually(receiver) + ", " + byInterface(receiver) + ", " + virtually(receiver) + ", " + byHandle(receiver));
                }
            return null;
        }
    }

    public static void main(String[] args) throws Exception {
        ClassLoader loader = new EvolvingLoader() {
            boolean serves(String name) { return name.contains("$Old") || name.endsWith("$Calls"); }
            String edit(String name, String text) { return text.replace("early", "greet"); }
        };
        ((java.util.function.Supplier<?>) loader.loadClass("LateDefaultMethods$Calls").getConstructor().newInstance()).get();
    }
}
