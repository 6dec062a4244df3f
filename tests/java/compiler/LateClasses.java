// Classes that are initialised or loaded while compiled code runs: no load is reused across an initialiser, and code
// that assumed one target for a call stops at once, in every frame that runs it.
import java.lang.invoke.*;

public class LateClasses {
    static int shared = 1;
    static final int[] array = {1};
    static class ByField { static int value = shared += 10; }
    static class ByCall { static { array[0] += 10; } static int zero() { return 0; } }
    static class ByNew { static { shared += 100; } }
    static class Failing { static int value = 1 / (shared - shared); }

    static int acrossField(boolean uses) { int before = shared; if (uses) before += ByField.value * 0; return shared - before; }
    static int acrossCall(boolean uses) { int sum = 0; for (int i = 0; i < 4; i++) sum += array[0] + (uses && i == 2 ? ByCall.zero() : 0); return sum; }
    static int acrossNew(boolean uses) { int before = shared; if (uses) new ByNew(); return shared - before; }
    static int failing(boolean uses) { return uses ? Failing.value : 0; }

    // Hot while it is still being initialised, when its finals still hold zero.
    static class Unfinished {
        static final String early = Hot.repeat(Unfinished::read);
        static final int late = Integer.parseInt("5");
        static int read() { return late; }
    }

    static class Base { int id() { return 1; } }
    static class Sub extends Base { @Override int id() { return 2; } }
    interface Face { default int id() { return 1; } }
    static class First implements Face {}
    static class Second implements Face { @Override public int id() { return 3; } }
    static class Plain { public int id() { return 4; } }
    static class Inheriting extends Plain implements Face {}
    interface Refined extends Face { @Override default int id() { return 5; } }
    static class Defaulted implements Face {}
    static class ByInterface extends Defaulted implements Refined {}
    static Defaulted defaulted = new Defaulted();
    static Base base = new Base();
    static Face face = new First();

    static Object make(String name) throws Exception { return Class.forName("LateClasses$" + name).getDeclaredConstructor().newInstance(); }
    static int nested(int depth, boolean loads) throws Exception {
        int before = base.id();
        if (depth == 0 && loads) base = (Base) make("Sub");
        return before + (depth == 0 ? 0 : nested(depth - 1, loads)) + 100 * base.id();
    }
    static int looping(String name) throws Exception {
        int sum = 0;
        for (int i = 0; i < 10; i++) { sum += face.id(); if (i == 4) face = (Face) make(name); }
        return sum;
    }

    static int inherited(String name) throws Exception {
        int before = defaulted.id();
        if (name != null) defaulted = (Defaulted) make(name);
        return 10 * before + defaulted.id();
    }

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle INVOKER = SITE.dynamicInvoker(), TWO = MethodHandles.constant(int.class, 2);
    static int relinking(MethodHandle target) throws Throwable {
        int before = (int) INVOKER.invokeExact();
        if (target != null) SITE.setTarget(target);
        return 10 * before + (int) INVOKER.invokeExact();
    }

    static void show(String what, Outcomes.Action usual, Outcomes.Action once) {
        System.out.println(what + ": " + Hot.repeat(usual) + ", then " + Hot.outcome(once) + ", then " + Hot.repeat(usual));
    }

    public static void main(String[] args) {
        show("field", () -> acrossField(false), () -> acrossField(true));
        show("call", () -> acrossCall(false), () -> acrossCall(true));
        show("new", () -> acrossNew(false), () -> acrossNew(true));
        show("failing", () -> failing(false), () -> failing(true));
        System.out.println(Hot.repeat(() -> failing(true)));
        System.out.println("unfinished: " + Unfinished.early + ", then " + Hot.repeat(Unfinished::read));
        show("overriding", () -> nested(3, false), () -> nested(3, true));
        show("implementing", () -> looping("First"), () -> looping("Second") + " " + looping("Inheriting") + " " + looping("First"));
        show("refining a default", () -> inherited(null), () -> inherited("ByInterface"));
        show("relinking", () -> relinking(null), () -> relinking(TWO));
    }
}
