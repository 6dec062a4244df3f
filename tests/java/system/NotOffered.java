// What midden does not offer is refused with an exception that a library can catch. The expected output is
// midden's own. The foreign linker is reached by reflection, as its module is not visible to javac by default.
// flags: --add-modules=jdk.incubator.foreign --enable-native-access=ALL-UNNAMED
// releases: 17
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.concurrent.Callable;

public class NotOffered {
    static class Tick extends jdk.jfr.Event {}

    static Class<?> foreign(String name) throws ClassNotFoundException {
        return Class.forName("jdk.incubator.foreign." + name);
    }

    static void attempt(String what, Callable<Object> action) {
        try {
            System.out.println(what + ": " + action.call());
        } catch (Exception e) {
            System.out.println(what + ": " + (e instanceof InvocationTargetException ? e.getCause() : e));
        }
    }

    public static void main(String[] args) throws Exception {
        Class<?> linkers = foreign("CLinker"), descriptors = foreign("FunctionDescriptor"), scopes = foreign("ResourceScope");
        Object linker = linkers.getMethod("getInstance").invoke(null);
        Object noLayouts = Array.newInstance(foreign("MemoryLayout"), 0);
        Object descriptor = descriptors.getMethod("ofVoid", noLayouts.getClass()).invoke(null, noLayouts);
        Object scope = scopes.getMethod("globalScope").invoke(null);
        MethodType type = MethodType.methodType(void.class);
        for (int i = 0; i < 2; i++) {
            attempt("downcall", () -> linkers.getMethod("downcallHandle", MethodType.class, descriptors).invoke(linker, type, descriptor));
            attempt("upcall", () -> linkers.getMethod("upcallStub", MethodHandle.class, descriptors, scopes)
                .invoke(linker, MethodHandles.empty(type), descriptor, scope));
        }
        attempt("flight recorder", jdk.jfr.FlightRecorder::isAvailable);
        attempt("recording", jdk.jfr.Recording::new);
        attempt("event", () -> { Tick tick = new Tick(); tick.commit(); return tick.isEnabled(); });
    }
}
