// sun.misc.Unsafe, and the buffers and atomics that stand on the internal one.
// flags: -Xmx32m --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
import java.lang.reflect.Field;
import java.nio.*;
import java.util.Arrays;
import sun.misc.Unsafe;

public class UnsafeAccess {
    static class Holder { boolean z; byte b; char c; short s; int i; long j; float f; double d; Object l; static Object shared; Holder() { i = 1; } }
    static class Lazy { static { System.out.println("Lazy is initialised"); } }
    static abstract class Abstract {}

    static Unsafe u;
    static volatile Object sink;

    static long at(String name) throws Exception { return u.objectFieldOffset(Holder.class.getDeclaredField(name)); }

    static void fields() throws Exception {
        Holder h = (Holder) u.allocateInstance(Holder.class);
        System.out.println("unconstructed " + h.i);
        u.putBoolean(h, at("z"), true); u.putByte(h, at("b"), (byte) -2); u.putChar(h, at("c"), '\ufffd'); u.putShort(h, at("s"), (short) -4);
        u.putInt(h, at("i"), -5); u.putLong(h, at("j"), -6L << 40); u.putFloat(h, at("f"), -0f); u.putDouble(h, at("d"), 0.1); u.putObject(h, at("l"), "text");
        System.out.println(Arrays.asList(u.getBooleanVolatile(h, at("z")), u.getByteVolatile(h, at("b")), (int) u.getCharVolatile(h, at("c")), u.getShortVolatile(h, at("s")),
            u.getIntVolatile(h, at("i")), u.getLongVolatile(h, at("j")), u.getFloatVolatile(h, at("f")), u.getDoubleVolatile(h, at("d")), u.getObjectVolatile(h, at("l"))));
        u.putBooleanVolatile(h, at("z"), false); u.putByteVolatile(h, at("b"), (byte) -128); u.putCharVolatile(h, at("c"), '\u8000'); u.putShortVolatile(h, at("s"), (short) -1);
        u.putIntVolatile(h, at("i"), 5); u.putLongVolatile(h, at("j"), 6); u.putFloatVolatile(h, at("f"), 7); u.putDoubleVolatile(h, at("d"), 8); u.putObjectVolatile(h, at("l"), null);
        System.out.println(Arrays.asList(u.getBoolean(h, at("z")), u.getByte(h, at("b")), (int) u.getChar(h, at("c")), u.getShort(h, at("s")),
            u.getInt(h, at("i")), u.getLong(h, at("j")), u.getFloat(h, at("f")), u.getDouble(h, at("d")), u.getObject(h, at("l"))));
        System.out.println(Arrays.asList(u.compareAndSwapInt(h, at("i"), 4, 0), u.compareAndSwapInt(h, at("i"), 5, -1), u.compareAndSwapLong(h, at("j"), 6 + (1L << 32), 0),
            u.compareAndSwapLong(h, at("j"), 6, -2), u.compareAndSwapObject(h, at("l"), h, h), u.compareAndSwapObject(h, at("l"), null, "set"), h.i, h.j, h.l));
        Field shared = Holder.class.getDeclaredField("shared");
        u.putObject(u.staticFieldBase(shared), u.staticFieldOffset(shared), "static");
        System.out.println(Holder.shared);
        Outcomes.showWithoutMessage("instance offset of a static", () -> u.objectFieldOffset(shared));
        Outcomes.showWithoutMessage("static offset of an instance field", () -> u.staticFieldOffset(Holder.class.getDeclaredField("i")));
    }

    // An old array that alone holds young objects: a store with no barrier loses them.
    static void barriers() {
        Object[] old = new Object[4000];
        for (int i = 0; i < 3; i++) System.gc();
        for (int i = 0; i < old.length; i++) {
            long offset = Unsafe.ARRAY_OBJECT_BASE_OFFSET + (long) i * Unsafe.ARRAY_OBJECT_INDEX_SCALE;
            int[] young = {i};
            switch (i / 800) {
                case 0 -> u.putObject(old, offset, young);
                case 1 -> u.putObjectVolatile(old, offset, young);
                case 2 -> u.putOrderedObject(old, offset, young);
                case 3 -> u.compareAndSwapObject(old, offset, null, young);
                default -> u.getAndSetObject(old, offset, young);
            }
            sink = new byte[8000];
        }
        int intact = 0;
        for (int i = 0; i < old.length; i++) if (((int[]) old[i])[0] == i) intact++;
        System.out.println("intact " + intact);
    }

    static void memory() {
        long block = u.allocateMemory(16);
        u.setMemory(block, 16, (byte) 1);
        u.putLong(block + 3, 0x0807060504030201L);
        block = u.reallocateMemory(block, 1 << 20);
        u.copyMemory(block + 3, block + 5, 8);
        u.setMemory(block + 16, (1 << 20) - 16, (byte) 9);
        byte[] bytes = new byte[18];
        u.copyMemory(null, block, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, bytes.length);
        u.freeMemory(block);
        System.out.println(Arrays.toString(bytes));
        Outcomes.showWithoutMessage("too much memory", () -> u.allocateMemory(Long.MAX_VALUE / 2));

        ByteBuffer direct = ByteBuffer.allocateDirect(129).position(1).slice().order(ByteOrder.BIG_ENDIAN);
        short[] shorts = new short[16]; int[] ints = new int[16]; long[] longs = new long[16];
        for (int i = 0; i < direct.capacity(); i++) direct.put(i, (byte) i);
        direct.asShortBuffer().get(shorts); direct.asIntBuffer().get(ints); direct.asLongBuffer().get(longs);
        System.out.printf("swapped %x %x %x%n", shorts[15], ints[15], longs[15]);
    }

    static void threads() throws Exception {
        Holder h = new Holder();
        long offset = at("j");
        Thread[] threads = new Thread[3];
        for (int t = 0; t < threads.length; t++) (threads[t] = new Thread(() -> { for (int i = 0; i < 20_000; i++) u.getAndAddLong(h, offset, 1); u.park(false, 0); })).start();
        for (Thread thread : threads) { u.unpark(thread); thread.join(); }
        u.park(true, System.currentTimeMillis() + 1);
        System.out.println("added " + h.j);
    }

    @SuppressWarnings("removal")
    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        u = (Unsafe) field.get(null);
        fields();
        barriers();
        memory();
        threads();
        System.out.println("scales " + u.arrayIndexScale(boolean[].class) + u.arrayIndexScale(char[].class) + u.arrayIndexScale(String[].class) + u.arrayIndexScale(double[].class)
            + ", aligned " + u.arrayBaseOffset(long[].class) % 8 + u.arrayBaseOffset(byte[].class) % 8 + ", address " + u.addressSize());
        var internal = jdk.internal.misc.Unsafe.getUnsafe();
        System.out.println(internal.shouldBeInitialized(Lazy.class));
        internal.ensureClassInitialized(Lazy.class);
        System.out.println(internal.shouldBeInitialized(Lazy.class));
        for (Class<?> type : new Class<?>[] {Abstract.class, int[].class, int.class, Class.class}) Outcomes.showWithoutMessage("allocate " + type, () -> u.allocateInstance(type));
        Outcomes.showWithoutMessage("throw", () -> { u.throwException(new java.io.IOException()); return null; });
        System.out.println("load averages " + u.getLoadAverage(new double[3], 2));
    }
}
