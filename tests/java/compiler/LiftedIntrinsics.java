// The intrinsics that compiled code has nodes for, or calls as leaves, with constant and with varying arguments. Each
// round must give what the first gave, which was interpreted; and that must be what the library's own code gives.
// flags: --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
import java.lang.invoke.*;
import java.lang.ref.*;
import java.lang.reflect.Field;
import java.util.*;
import java.util.concurrent.atomic.*;
import jdk.internal.misc.Unsafe;

public class LiftedIntrinsics {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();
    static final long BYTES = 16; // where the elements of a byte[] start
    static final Runnable LAMBDA = () -> {};
    static final Class<?>[] CLASSES = {int.class, long.class, void.class, int[].class, String[].class, Object[].class, Object.class,
        Runnable.class, Plain.class, Plain[].class, Number.class, Integer.class, Class.class, LAMBDA.getClass()};

    protected static final class Plain implements Cloneable {
        boolean flag = true;
        long number = 7;
        Object link = "linked";

        Plain copy() throws CloneNotSupportedException { return (Plain) clone(); }
    }

    static int traits(Class<?> c) {
        return (c.isArray() ? 1 : 0) + (c.isPrimitive() ? 2 : 0) + (c.isInterface() ? 4 : 0) + (c.isHidden() ? 8 : c.getModifiers() << 4);
    }

    static String allocated(Class<?> c) {
        try {
            return c != Plain.class && c != Number.class && !c.isArray() ? "" : ((Plain) UNSAFE.allocateInstance(c)).link + " ";
        } catch (InstantiationException e) {
            return "refused ";
        }
    }

    static String classes() throws Exception {
        StringBuilder out = new StringBuilder().append(traits(Plain.class)).append(' ').append(((Plain) UNSAFE.allocateInstance(Plain.class)).flag);
        for (Class<?> c : CLASSES) {
            int assignable = 0;
            for (Class<?> other : CLASSES) assignable = assignable << 1 | (c.isAssignableFrom(other) ? 1 : 0);
            out.append(' ').append(allocated(c)).append(traits(c)).append('/').append(assignable);
        }
        return out.toString();
    }

    static String appended(String text) {
        StringBuilder out = new StringBuilder(2);
        for (int i = 0; i < text.length(); i++) {
            out.append(text.charAt(i));
            out.append(out.charAt(out.length() - 1));
        }
        return out.length() + ":" + out.toString().hashCode();
    }

    static String exchanges() throws Exception {
        AtomicInteger small = new AtomicInteger(-1);
        AtomicLong large = new AtomicLong(1L << 40);
        AtomicReference<String> text = new AtomicReference<>("a");
        Plain plain = new Plain().copy();
        Field flag = Plain.class.getDeclaredField("flag");
        flag.setBoolean(plain, !flag.getBoolean(plain));
        VarHandle.fullFence();
        return List.of(small.compareAndExchange(0, 5), small.compareAndExchange(-1, 6), small, large.compareAndExchange(0, 5),
            large.compareAndExchange(1L << 40, -6), large, text.compareAndExchange(null, "b"), text.compareAndExchange("a", "c"),
            text.compareAndSet("a", "d"), text, plain.flag, plain.number, plain.link).toString();
    }

    static String hashes() {
        int agreeing = 0;
        for (Object object : new Object[] {new Object(), new int[0], new Plain(), LAMBDA, Plain.class})
            agreeing += object.hashCode() == object.hashCode() && object.hashCode() == System.identityHashCode(object) ? 1 : 0;
        long start = System.nanoTime();
        return agreeing + " " + (System.nanoTime() - start >= 0) + " " + (System.currentTimeMillis() > 1_600_000_000_000L);
    }

    /** Asking what a reference refers to must not keep that alive, even if the answer is used later. */
    static String referents(boolean collects) {
        Object kept = new Object();
        Reference<Object> strong = new WeakReference<>(kept), weak = new WeakReference<>(new Object());
        boolean wasKept = weak.refersTo(kept);
        if (collects) System.gc(); else weak.clear();
        return (wasKept ? "kept " : "other ") + weak.refersTo(null) + " " + strong.refersTo(kept) + " " + strong.refersTo(null);
    }

    static String squares() {
        StringBuilder out = new StringBuilder();
        for (double base : new double[] {-0.0, 0.1, -3, 1e200, Double.NaN}) out.append(Math.pow(base, 2)).append(' ').append(Math.pow(base, -2) > 1).append(' ');
        return out.toString();
    }

    /** Copies of middling length, which may overlap either way. */
    static boolean copiesMemory(int round) {
        byte[] bytes = new byte[2200];
        new Random(round).nextBytes(bytes);
        byte[] expected = bytes.clone();
        int size = round * 4 + round % 3, from = round * 7 % 500, to = round * 13 % 500;
        System.arraycopy(expected, from, expected, to, size);
        UNSAFE.copyMemory(bytes, BYTES + from, bytes, BYTES + to, size);
        return Arrays.equals(bytes, expected);
    }

    public static void main(String[] args) throws Exception {
        List<String> first = null;
        for (int round = 0; round < 400; round++) {
            List<String> results = List.of(classes(), appended("plain \u00ff text"), appended("wide \u0100 text"), exchanges(), hashes(),
                referents(round % 50 == 0), StrictMath.atan2(1, -2) + " " + StrictMath.cbrt(-27), squares() + copiesMemory(round));
            if (first == null) first = results;
            if (!results.equals(first)) throw new AssertionError(round + ": " + results);
        }
        first.forEach(System.out::println);
    }
}
