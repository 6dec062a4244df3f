// Resolving members for method handles: each kind of call, the errors, call sites, VarHandles and hidden classes.
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;
import java.util.function.IntUnaryOperator;

public class Lookups {
    interface Named { String name(); default String title() { return "Dr " + name(); } }
    abstract static class Partial implements Named { final String last() { return "final"; } }
    static class Whole extends Partial { public String name() { return "whole"; } }
    static class Lazy {
        static long value = 5;
        static { System.out.println("Lazy is initialised"); }
    }
    static class Template implements IntUnaryOperator {
        public int applyAsInt(int x) { return ("" + x + secret).length() + secret; }
    }

    private static int secret = 40;
    volatile double level;

    @Override public String toString() { return "overridden"; }
    static int twice(int x) { return 2 * x; }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType text = methodType(String.class);
        for (MethodHandle handle : List.of(lookup.findVirtual(Named.class, "name", text), lookup.findVirtual(Partial.class, "name", text),
                lookup.findVirtual(Whole.class, "title", text), lookup.findVirtual(Whole.class, "last", text),
                lookup.unreflect(Named.class.getMethod("title"))))
            Outcomes.show(lookup.revealDirect(handle).toString(), () -> handle.invoke(new Whole()));
        Outcomes.show("Object's, through an interface", () -> lookup.findVirtual(List.class, "getClass", methodType(Class.class)).invoke(new ArrayList<>()));
        Outcomes.show("special", () -> ((String) lookup.findSpecial(Object.class, "toString", text, Lookups.class).invoke(new Lookups())).startsWith("Lookups@"));
        Outcomes.show("array clone", () -> MethodHandles.publicLookup().findVirtual(String[].class, "clone", methodType(Object.class)).invoke(new String[] {"a"}));
        Outcomes.show("constructor", () -> lookup.findConstructor(StringBuilder.class, methodType(void.class, String.class)).invoke("built"));
        Outcomes.show("null receiver", () -> lookup.findVirtual(Whole.class, "last", text).invoke(null));
        Outcomes.show("no method", () -> lookup.findVirtual(Whole.class, "absent", text));
        Outcomes.show("no constructor", () -> lookup.findConstructor(Integer.class, methodType(void.class)));
        Outcomes.show("no field", () -> lookup.findGetter(Whole.class, "absent", int.class));
        Outcomes.show("private field", () -> {
            try {
                return lookup.findGetter(String.class, "hash", int.class);
            } catch (IllegalAccessException e) {
                return e.getMessage().split(",")[0];
            }
        });
        for (Outcomes.Action refused : List.<Outcomes.Action>of(() -> lookup.findStatic(Whole.class, "name", text),
                () -> lookup.findVirtual(String.class, "isLatin1", methodType(boolean.class)),
                () -> lookup.findStaticGetter(Lookups.class, "level", double.class),
                () -> lookup.findVirtual(MethodHandle.class, "invokeBasic", text)))
            try {
                System.out.println(refused.run());
            } catch (ReflectiveOperationException e) {
                System.out.println(e.getClass());
            }

        MethodHandle getter = lookup.findStaticGetter(Lazy.class, "value", long.class);
        System.out.println("found");
        Outcomes.show("static field", () -> (long) getter.invokeExact());
        MethodHandle twice = lookup.findStatic(Lookups.class, "twice", methodType(int.class, int.class));
        Outcomes.show("inexact", () -> (long) twice.invokeExact(1));
        Outcomes.show("invoker", () -> lookup.findVirtual(MethodHandle.class, "invoke", methodType(long.class, short.class)).invoke(twice, (short) 4));
        Outcomes.show("reflected invoker", () -> {
            try {
                return MethodHandle.class.getMethod("invoke", Object[].class).invoke(twice, (Object) new Object[] {1});
            } catch (java.lang.reflect.InvocationTargetException e) {
                return e.getCause().getClass();
            }
        });
        MutableCallSite site = new MutableCallSite(twice);
        MethodHandle invoker = site.dynamicInvoker();
        int total = 0;
        for (int i = 0; i < 300; i++) { // often enough for the library to customise the handle
            if (i == 150)
                site.setTarget(MethodHandles.filterReturnValue(twice, twice));
            total += (int) invoker.invokeExact(i);
        }
        System.out.println("call site: " + total);

        VarHandle level = lookup.findVarHandle(Lookups.class, "level", double.class);
        Lookups holder = new Lookups();
        Outcomes.show("VarHandle", () -> level.compareAndSet(holder, 0.0, 1.5) + " " + level.getAndAdd(holder, 1) + " " + level.getAcquire(holder));
        Outcomes.show("access mode", () -> level.toMethodHandle(VarHandle.AccessMode.GET_AND_SET).invoke(holder, 9));
        Outcomes.show("unsupported mode", () -> level.getAndBitwiseOr(holder, 1.0));

        byte[] bytes = ClassFiles.read("Lookups$Template");
        MethodHandles.Lookup hidden = lookup.defineHiddenClass(bytes, true, MethodHandles.Lookup.ClassOption.NESTMATE);
        MethodHandle make = hidden.findConstructor(hidden.lookupClass(), methodType(void.class));
        hidden = null;
        System.gc();
        Outcomes.show("hidden", () -> ((IntUnaryOperator) make.invoke()).applyAsInt(100));
    }
}
