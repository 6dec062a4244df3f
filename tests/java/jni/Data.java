// Fields, arrays, strings, direct buffers, classes and exceptions from native code.
// native: data.c
import java.nio.ByteBuffer;
import java.util.Arrays;

public class Data {
    static class Fields {
        boolean z; byte b = -2; char c = 60000; short s = -4; volatile int i = -5; long j = 1L << 40; float f = 0.5f; double d = 0.25; Object l = "old";
        static boolean staticz = true; static byte staticb = 2; static char staticc = 3; static short statics = 4; static int statici = 5;
        static long staticj = 6; static float staticf = 7; static double staticd = 8; static Object staticl = "static";
    }
    static class Inheriting extends Fields {}
    static class Lazy { static { System.out.println("Lazy is initialised"); } }
    public static class Defined { @Override public String toString() { return "defined"; } }

    static native void swapWithStatics(Fields fields);
    static native void findField(Class<?> type, String name, boolean isStatic);
    static native Object[] primitiveArrays();
    static native void release(int[] array, int mode);
    static native int region(int[] array, int first, int count);
    static native Object[] filled(int length, Class<?> type, Object element);
    static native Object move(Object[] array, int index, Object element);
    static native String utf8Bytes(String text);
    static native String copy(String text, int way);
    static native String slice(String text, int first, int count, boolean utf8);
    static native ByteBuffer wrap();
    static native String describe(Object buffer);
    static native Class<?> find(String name);
    static native Class<?> define(String name, ClassLoader loader, byte[] bytes);
    static native String relate(Class<?> from, Class<?> to, Object object);
    static native Module moduleOf(Class<?> type);
    static native void raise(Class<?> type, String message);
    static native Throwable catching(Runnable action, boolean rethrow);
    static native void describing(Runnable action);
    static native boolean lockAround(Object lock, Runnable action);
    static native int unlock(Object lock);

    static String message(Runnable action) {
        try { action.run(); return "nothing thrown"; } catch (Throwable e) { return e.toString(); }
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("data");
        Fields x = new Inheriting();
        swapWithStatics(x);
        System.out.println(Arrays.asList(x.z, x.b, (int) x.c, x.s, x.i, x.j, x.f, x.d, x.l));
        System.out.println(Arrays.asList(Fields.staticz, Fields.staticb, (int) Fields.staticc, Fields.statics, Fields.statici, Fields.staticj, Fields.staticf, Fields.staticd, Fields.staticl));
        Outcomes.showWithoutMessage("static as instance", () -> { findField(Fields.class, "statici", false); return "found"; });
        Outcomes.showWithoutMessage("instance as static", () -> { findField(Fields.class, "i", true); return "found"; });

        Object[] arrays = primitiveArrays();
        arrays[2] = new String((char[]) arrays[2]).chars().toArray();
        System.out.println(Arrays.deepToString(arrays));
        for (int mode = 0; mode < 3; mode++) { int[] array = {1, 2}; release(array, mode); System.out.println("mode " + mode + " " + Arrays.toString(array)); }
        int[] numbers = {1, 2, 3};
        System.out.println("region " + region(numbers, 1, 2) + " " + region(numbers, 3, 0));
        System.out.println(message(() -> region(numbers, 2, 2)));
        System.out.println(message(() -> region(numbers, 1, -1)));
        System.out.println(message(() -> region(numbers, 1, Integer.MAX_VALUE)));
        Object[] strings = filled(3, String.class, "a");
        System.out.println(strings.getClass().getName() + " " + move(strings, 1, "b") + " " + Arrays.toString(strings));
        System.out.println(message(() -> move(strings, 3, "c")));
        System.out.println(message(() -> move(strings, 0, 1)));
        System.out.println(message(() -> move(new int[3][1][1], 2, "c")));
        System.out.println(message(() -> filled(-1, String.class, null)));

        for (String text : new String[] {"", "plain", "caf\u00e9\0", "\u20ac\ud83d\ude00"})
            System.out.println("[" + utf8Bytes(text) + "] " + copy(text, 0).equals(text) + " " + copy(text, 1).equals(text) + " " + copy(text, 2).equals(text));
        var unsafe = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        unsafe.setAccessible(true);
        System.out.println("unconstructed [" + slice((String) ((sun.misc.Unsafe) unsafe.get(null)).allocateInstance(String.class), 0, 0, false) + "]");
        for (boolean utf8 : new boolean[] {false, true}) {
            Outcomes.showWithoutMessage("slice", () -> slice("a\u20acbc", 1, 2, utf8).equals("\u20acb"));
            Outcomes.showWithoutMessage("slice too long", () -> slice("abc", 2, 2, utf8));
        }

        ByteBuffer buffer = wrap();
        System.out.println("buffer " + buffer.isDirect() + " " + buffer.get(1) + ", " + describe(buffer.put(0, (byte) 9)) + ", "
            + describe(buffer.position(1).slice()) + ", " + describe(ByteBuffer.allocate(4)) + ", " + describe("no buffer"));

        for (String name : new String[] {"Data$Lazy", "java/lang/String", "[[I", "[Ljava/util/List;", "java.lang.String", "Absent", ""}) Outcomes.showWithoutMessage("find " + name, () -> find(name));
        byte[] bytes = ClassFiles.read("Data$Defined");
        ClassLoader loader = new ClassLoader(null) {};
        Outcomes.showWithoutMessage("define under a wrong name", () -> define("Other", loader, bytes));
        Outcomes.showWithoutMessage("define", () -> { Class<?> type = define("Data$Defined", loader, bytes); return type.getConstructor().newInstance() + " " + (type.getClassLoader() == loader); });
        Outcomes.showWithoutMessage("define twice", () -> define("Data$Defined", loader, bytes));
        Outcomes.showWithoutMessage("define rubbish", () -> define("Rubbish", loader, new byte[8]));
        System.out.println(relate(String.class, CharSequence.class, "s") + "; " + relate(Runnable.class, Object.class, null) + "; "
            + relate(int[].class, long[].class, numbers) + "; " + relate(int.class, Object.class, 1) + "; " + relate(Object.class, String.class, x));
        System.out.println(moduleOf(int[].class) + " " + moduleOf(Data.class).isNamed());
        Outcomes.showWithoutMessage("module of null", () -> moduleOf(null));

        System.out.println(message(() -> raise(java.io.IOException.class, "checked")));
        System.out.println(message(() -> raise(IllegalStateException.class, null)));
        Runnable failing = () -> { throw new ArithmeticException("from Java"); };
        System.out.println("caught " + catching(failing, false) + " " + catching(() -> {}, false));
        System.out.println("rethrown " + message(() -> catching(failing, true)));
        describing(() -> { throw new Error() { @Override public void printStackTrace() { System.out.println("described"); } }; });
        Object lock = new Object();
        System.out.println("monitor " + lockAround(lock, () -> System.out.println("held " + Thread.holdsLock(lock))) + " " + Thread.holdsLock(lock));
        Outcomes.showWithoutMessage("unlock without the lock", () -> unlock(lock));
    }
}
