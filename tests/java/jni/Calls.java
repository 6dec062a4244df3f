// Calls both ways: name mangling, registration, every argument and result type, and each form of Call...Method.
// native: calls.c
import java.lang.reflect.Method;

public class Calls {
    interface Named { default String name() { return "default"; } String required(); }
    static class Base implements Named {
        final String made;
        Base(int i, float f, String s) { if (i < 0) throw new IllegalStateException("refused"); made = i + " " + f + " " + s; }
        public String required() { return "base"; }
    }
    static class Derived extends Base {
        Derived() { super(0, 0, null); }
        @Override public String required() { return "derived"; }
    }
    static class Nested_\u00e9 { static native int under_score(); }

    boolean z(boolean v) { return !v; }
    byte b(byte v) { return (byte) (v - 1); }
    char c(char v) { return (char) (v - 1); }
    short s(short v) { return (short) (v - 1); }
    int i(int v) { return v - 1; }
    long j(long v) { return v - 1; }
    float f(float v) { return v - 1; }
    double d(double v) { return v - 1; }
    Object l(Object v) { return v + "!"; }
    void v(int v) { total += v; }
    static boolean staticz(boolean v) { return !v; }
    static byte staticb(byte v) { return (byte) (v - 2); }
    static char staticc(char v) { return (char) (v - 2); }
    static short statics(short v) { return (short) (v - 2); }
    static int statici(int v) { return v - 2; }
    static long staticj(long v) { return v - 2; }
    static float staticf(float v) { return v - 2; }
    static double staticd(double v) { return v - 2; }
    static Object staticl(Object v) { return v + "?"; }
    static void staticv(int v) { total += 100 * v; }
    static int total;

    static native int emptyTableSlots();
    static native int overloaded(int i);
    static native int overloaded(String[] strings, long j);
    static native boolean dirtyBoolean(int bits);
    static native byte dirtyByte(int bits);
    static native char dirtyChar(int bits);
    static native short dirtyShort(int bits);
    static native float mixed(int i, float f, double d, long j);
    native String many(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, Object nothing,
        double d2, double d3, double d4, double d5, double d6, double d7, float f8, byte last);
    static native double more(float f, String text, byte b,
        long j0, long j1, long j2, long j3, long j4, long j5, long j6, long j7, long j8,
        long j9, long j10, long j11, long j12, long j13, long j14, long j15, long j16);
    native String everyForm();
    static native String call(Object receiver, Class<?> holder, String name, boolean virtual);
    static native Object construct(Class<?> type, int i, int form);
    static native Object allocate(Class<?> type);
    static native Object roundTrip(Object member, boolean isField);
    static native int registered();
    static native int register(String name, int which);
    static native void unregister();
    static native void missing(int i, String[] s);
    static synchronized native boolean locked();
    static native int recurse(int depth);
    static int back(int depth) { return recurse(depth + 1); }
    static boolean holdsClassLock() { return Thread.holdsLock(Calls.class); }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("calls");
        System.out.println("empty slots " + emptyTableSlots());
        System.out.println("names " + overloaded(1) + " " + overloaded(new String[3], 4) + " " + Nested_\u00e9.under_score());
        System.out.println("narrow " + dirtyBoolean(0x100) + " " + (dirtyBoolean(0x102) == true) + " " + dirtyByte(0x1280) + " "
            + (int) dirtyChar(-2) + " " + dirtyShort(0x18000));
        System.out.println("mixed " + mixed(1, 0.5f, 0.25, 8));
        System.out.println(new Calls().many(true, (byte) -3, '\uffff', (short) -5, -6, 1L << 40, 1.5f, 2.5, "text", null, 2, 3, 4, 5, 6, 7, 8.5f, (byte) -9));
        System.out.println("more " + more(0.5f, "text", (byte) -1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 1L << 33));
        System.out.print(new Calls().everyForm());
        System.out.println("void calls added " + total);
        Outcomes.showWithoutMessage("virtual", () -> call(new Derived(), Base.class, "required", true));
        Outcomes.showWithoutMessage("nonvirtual", () -> call(new Derived(), Base.class, "required", false));
        Outcomes.showWithoutMessage("interface", () -> call(new Derived(), Named.class, "required", true));
        Outcomes.showWithoutMessage("default", () -> call(new Derived(), Derived.class, "name", true));
        Outcomes.showWithoutMessage("abstract", () -> call(new Derived(), Named.class, "required", false));
        Outcomes.showWithoutMessage("on an array", () -> call(new int[0], Object.class, "toString", true).substring(0, 3));
        Outcomes.showWithoutMessage("null receiver", () -> call(null, Base.class, "required", true));
        Outcomes.showWithoutMessage("no such method", () -> call(new Derived(), Base.class, "absent", true));
        for (int form : new int[] {0, 1, 2}) Outcomes.showWithoutMessage("construct", () -> ((Base) construct(Base.class, 7, form)).made);
        Outcomes.showWithoutMessage("constructor throws", () -> construct(Base.class, -1, 0));
        Outcomes.showWithoutMessage("constructors are not inherited", () -> construct(Derived.class, 1, 0));
        Outcomes.showWithoutMessage("allocate", () -> ((Base) allocate(Base.class)).made);
        Outcomes.showWithoutMessage("allocate an interface", () -> allocate(Named.class));
        Method method = Base.class.getMethod("required");
        System.out.println("reflected " + roundTrip(method, false).equals(method) + " " + roundTrip(Derived.class.getDeclaredConstructor(), false)
            + " " + roundTrip(Calls.class.getDeclaredField("total"), true));
        Outcomes.showWithoutMessage("by name", Calls::registered);
        Outcomes.showWithoutMessage("registered", () -> register("registered", 1) + " " + registered());
        Outcomes.showWithoutMessage("registered again", () -> register("registered", 2) + " " + registered());
        Outcomes.showWithoutMessage("register a missing method", () -> register("absent", 1));
        unregister();
        Outcomes.showWithoutMessage("unregistered", Calls::registered);
        try { missing(0, null); } catch (UnsatisfiedLinkError e) { System.out.println(e.getMessage()); }
        System.out.println("synchronized " + locked() + " " + holdsClassLock());
        Outcomes.showWithoutMessage("endless recursion", () -> recurse(0));
        System.out.println("still works " + overloaded(2));
    }
}
