// Compiled code, which makes no call for them, keeps the meaning of getCallerClass, reachabilityFence and refersTo.
// flags: -Xbatch
import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;

public class HotCallers {
    static class Other {
        static Class<?> direct() { return MethodHandles.lookup().lookupClass(); }
        static Class<?> reflective(Method lookup) throws Exception { return ((MethodHandles.Lookup) lookup.invoke(null)).lookupClass(); }
    }

    static int wrongCallers(Method lookup) throws Exception {
        return (MethodHandles.lookup().lookupClass() == HotCallers.class ? 0 : 1) + (Other.direct() == Other.class ? 0 : 1)
                + (Other.reflective(lookup) == Other.class ? 0 : 1);
    }

    static final Runnable[] ACTIONS = {() -> { }, () -> { }, () -> { }, System::gc};
    static WeakReference<Object> watched;

    static boolean outlives(Runnable action) {
        Object object = new Object();
        watched = new WeakReference<>(object);
        boolean isReferent = watched.refersTo(object);
        action.run();
        boolean isKept = !watched.refersTo(null);
        Reference.reachabilityFence(object);
        return isReferent & isKept;
    }

    public static void main(String[] args) throws Exception {
        Method lookup = MethodHandles.class.getMethod("lookup");
        int wrong = 0, lost = 0;
        for (int i = 0; i < 40_000; i++) {
            wrong += wrongCallers(lookup);
            lost += outlives(ACTIONS[i % 10_000 == 9_999 ? 3 : i % 3]) ? 0 : 1;
        }
        System.gc();
        System.out.println("wrong callers " + wrong + ", lost " + lost + ", cleared afterwards " + watched.refersTo(null));
    }
}
