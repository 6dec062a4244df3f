// Stack traces, stack walks, callers and helpful null messages are the same from inlined code as from the interpreter.
import java.lang.invoke.MethodHandles;
import java.util.*;
import java.util.function.*;

public class ExactFrames {
    static class Link { Link next; int[] values; int value() { return next.values[1]; } }

    static String frames(StackTraceElement[] trace) {
        StringJoiner text = new StringJoiner(" ");
        for (StackTraceElement frame : trace)
            if (frame.getClassName().startsWith("ExactFrames") && !frame.getMethodName().contains("main"))
                text.add(frame.getMethodName() + ":" + frame.getLineNumber());
        return text.toString();
    }

    static Object inner(Supplier<Object> action) { return action.get(); }
    static Object middle(Supplier<Object> action) {
        return inner(action);
    }
    static Object outer(Supplier<Object> action) {
        try {
            return middle(action);
        } catch (RuntimeException e) {
            return e.getMessage() + " in " + frames(e.getStackTrace());
        }
    }

    static Object fail(Link link, Object object, int index) {
        int sum = link.value();
        sum += link.next.values[index];
        sum /= index;
        Object[] strings = new String[index - 1];
        if (index > 1) strings[0] = object;
        return sum + ((Comparable<?>) object).hashCode() * 0;
    }

    static Object traced() { return frames(new Throwable().getStackTrace()); }
    static Object ofThread() { return frames(Thread.currentThread().getStackTrace()); }
    static Object walked() { return StackWalker.getInstance().walk(all -> all.limit(4).map(f -> f.getMethodName() + "@" + f.getByteCodeIndex()).toList()); }
    static class Callee {
        static Object caller() { return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass(); }
        static Object lookup() { return MethodHandles.lookup().lookupClass(); }
    }

    static Outcomes.Action failing(Link link, Object object, int index) { return () -> outer(() -> fail(link, object, index)); }

    public static void main(String[] args) {
        Link good = new Link(), bare = new Link();
        good.next = good;
        good.values = new int[3];
        bare.next = bare;
        Hot.show("implicit", failing(good, "a", 2), failing(null, "a", 2), failing(new Link(), "a", 2), failing(bare, "a", 2),
                 failing(good, "a", 3), failing(good, "a", 0), failing(good, 1, 2), failing(good, good, 1), failing(good, null, 1));
        Hot.show("asked for", () -> outer(ExactFrames::traced), () -> outer(ExactFrames::ofThread), () -> outer(ExactFrames::walked),
                 () -> outer(() -> Callee.caller()), () -> outer(() -> Callee.lookup()));
    }
}
