// Runs generated programs: `Fuzz FIRST_SEED COUNT`. For each it prints the seed, and for each of its tests a digest of
// all that the test computed, stored and threw. With -Dtrace=true it prints every value that goes into a digest.
import java.lang.invoke.*;
import java.util.Arrays;
import sun.misc.Unsafe;

abstract class Fuzz extends Inputs {
    static final int TEST_COUNT = 4, SHAPE_COUNT = 4, TURNS_PER_PHASE = 48;
    static final boolean TRACES = Boolean.getBoolean("trace");

    interface Op { int apply(int x) throws Throwable; }

    static class Trouble extends RuntimeException {
        final int code;
        Trouble(int code) { this.code = code; }
    }

    static final Cell SHARED = new Cell(0, null);
    static final Pair ORIGIN = new Pair(0, 0, SHARED);
    static final Trouble TROUBLE = new Trouble(-1);
    static final Op NEGATE = x -> -x;
    static final int[] TABLE = new int[80];
    static final byte[] RAW = new byte[16];
    static final Object[] kept = new Object[1];
    static final Unsafe UNSAFE;
    static final long RAW_OFFSET = Unsafe.ARRAY_BYTE_BASE_OFFSET, CELL_INT_OFFSET;
    static final VarHandle CELL_INT, CELL_LONG, CELL_NEXT, BYTES_AS_INTS;
    static final MethodHandle MIX, PEEK, RELINKED;
    static final MethodHandle[] TARGETS;
    static final MutableCallSite SITE;

    static {
        try {
            var theUnsafe = Unsafe.class.getDeclaredField("theUnsafe");
            theUnsafe.setAccessible(true);
            UNSAFE = (Unsafe) theUnsafe.get(null);
            CELL_INT_OFFSET = UNSAFE.objectFieldOffset(Cell.class.getDeclaredField("i"));
            var lookup = MethodHandles.lookup();
            CELL_INT = lookup.findVarHandle(Cell.class, "i", int.class);
            CELL_LONG = lookup.findVarHandle(Cell.class, "j", long.class);
            CELL_NEXT = lookup.findVarHandle(Cell.class, "next", Cell.class);
            BYTES_AS_INTS = MethodHandles.byteArrayViewVarHandle(int[].class, java.nio.ByteOrder.BIG_ENDIAN);
            MethodHandle mix = lookup.findStatic(Fuzz.class, "mix", MethodType.methodType(int.class, int.class, long.class));
            TARGETS = new MethodHandle[] {MethodHandles.insertArguments(mix, 1, 5L), MethodHandles.identity(int.class)};
            MIX = MethodHandles.filterReturnValue(mix, TARGETS[0]);
            PEEK = lookup.findVirtual(Cell.class, "peek", MethodType.methodType(int.class));
            SITE = new MutableCallSite(TARGETS[0]);
            RELINKED = SITE.dynamicInvoker();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static Fuzz program;
    static Object[] shapes = new Object[SHAPE_COUNT];
    static int shapeCount, relinkCount, collectionsLeft;
    static long digest;

    abstract void call(int test) throws Throwable;
    abstract void adopt(Object newestShape);

    static int mix(int x, long y) { return x * 7 + (int) (y >> 3); }
    static int sum(int... terms) { int sum = 0; for (int term : terms) sum += term; return sum; }
    static int descend(int depth, Cell cell) { return depth == 0 ? cell.i : descend(depth - 1, cell.next) * 3 + cell.i2++; }
    static String clip(String text) { return text.length() > 40 ? text.substring(text.length() - 20) : text; }
    static Object someShape() { return shapes[below(shapeCount)]; }
    static void relink() { if (relinkCount < 4) SITE.setTarget(TARGETS[++relinkCount % 2]); }

    /** Loads the next class of the hierarchy. */
    static void grow() throws ReflectiveOperationException {
        if (shapeCount == SHAPE_COUNT) return;
        Class<?> loaded = Class.forName(program.getClass().getName() + "$Shape" + shapeCount);
        program.adopt(shapes[shapeCount++] = loaded.getDeclaredConstructor().newInstance());
    }

    static void note(long value) {
        digest = (digest ^ digest >>> 32) * 0x9e3779b97f4a7c15L + value;
        if (TRACES) System.out.println(value + " at " + Arrays.toString(new Throwable().getStackTrace()));
    }

    static void note(boolean value) { note(value ? 1 : 0); }
    static void note(double value) { note(Double.doubleToLongBits(value)); } // which makes all NaNs alike

    static void note(Object value) {
        if (value instanceof Cell c) {
            note(c.i + 31L * c.i2 + 961L * c.fixed + (c.next == null ? 0 : c.next.i) + (c instanceof Odd ? 5 : 0));
            note(c.j + c.volatileInt * 3L + c.volatileLong * 5 + c.b * 7 + c.s * 11 + c.c * 13 + (c.z ? 17 : 0));
            note(c.f);
            note(c.d);
            note(Thread.holdsLock(c));
        } else if (value instanceof Object[] all) {
            for (Object element : all) note(element);
        } else if (value instanceof RuntimeException e) {
            note(e.getClass().getName());
            if (turn % 4 == 0) noteThrower(e);
        } else {
            boolean hasValue = value instanceof String || value instanceof Integer || value instanceof Pair;
            note(hasValue ? value.hashCode() : value == null ? -1 : Arrays.deepHashCode(new Object[] {
                value.getClass().isArray() ? value : null}));
        }
    }

    /** The library's own frames and messages are left out: an intrinsic may throw in its place. */
    static void noteThrower(Throwable e) {
        StackTraceElement[] trace = e.getStackTrace();
        if (trace.length > 0 && trace[0].getClassName().startsWith("Program")) note(e.getMessage());
        for (StackTraceElement frame : trace)
            if (frame.getClassName().startsWith("Program")) note(frame.getLineNumber());
    }

    static void noteStack() { noteThrower(new Throwable()); }

    static void noteVariables() {
        note(static_int + 3 * static_long + 5 * static_byte + 7 * static_short + 11 * static_char);
        note(static_float);
        note(static_double);
        note(static_boolean);
        note(Arrays.deepHashCode(new Object[] {arrayPairs(), TABLE, RAW}));
        note(new Object[] {cell, SHARED, Cell_array, other_Cells});
    }

    static void reset() {
        refresh();
        SHARED.i = SHARED.i2 = SHARED.volatileInt = SHARED.c = (char) (SHARED.s = SHARED.b = 3);
        SHARED.d = SHARED.f = SHARED.j = SHARED.volatileLong = 5;
        SHARED.z = false;
        SHARED.any = SHARED.next = SHARED;
        Arrays.setAll(TABLE, i -> i);
        Arrays.fill(RAW, (byte) -3);
    }

    static void callOnce(int test) throws Throwable {
        chooseBounds();
        try {
            program.call(test);
        } catch (RuntimeException e) {
            note(e);
        }
    }

    /** The last test is one long loop, which goes through the phases by itself. */
    static long run(int test) throws Throwable {
        digest = 0;
        for (int step = 0; step < (test == TEST_COUNT - 1 ? 2 : 3 * TURNS_PER_PHASE); step++) {
            phase = step / TURNS_PER_PHASE;
            turn = step % TURNS_PER_PHASE;
            if (step % 4 == 0) reset();
            if (phase > 0 && turn == 20 && below(3) == 0) grow();
            callOnce(test);
            if (step % 2 == 1) noteVariables();
        }
        return digest;
    }

    public static void main(String[] arguments) throws Throwable {
        int first = Integer.parseInt(arguments[0]), count = Integer.parseInt(arguments[1]);
        for (int seed = first; seed < first + count; seed++) {
            randomState = seed;
            shapeCount = relinkCount = 0;
            collectionsLeft = 3;
            SITE.setTarget(TARGETS[0]);
            program = (Fuzz) Class.forName("Program" + seed).getDeclaredConstructor().newInstance();
            grow();
            System.out.print(seed);
            for (int test = 0; test < TEST_COUNT; test++) System.out.print(" ".concat(Long.toHexString(run(test))));
            System.out.println();
        }
    }
}
