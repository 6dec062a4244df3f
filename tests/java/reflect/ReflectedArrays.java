// java.lang.reflect.Array: making, reading and writing arrays, with every widening and every refusal.
import java.lang.reflect.Array;
import java.util.*;

public class ReflectedArrays {
    static String attempt(Outcomes.Action action) {
        try {
            return String.valueOf(action.run());
        } catch (Throwable e) {
            return e instanceof IllegalArgumentException ? "-" : e.toString();
        }
    }

    static String afterStore(Object array, Runnable store) {
        return attempt(() -> { store.run(); return Array.get(array, 1); });
    }

    public static void main(String[] args) {
        for (Object a : new Object[] {new boolean[] {false, true}, new byte[] {0, -2}, new char[] {0, 'c'}, new short[] {0, -300},
                new int[] {0, -7}, new long[] {0, 1L << 40}, new float[] {0, 0.5f}, new double[] {0, 0.25}, new Number[] {0, 9}}) {
            System.out.println(a.getClass().getSimpleName() + " " + Array.getLength(a));
            System.out.println("  get " + List.<Outcomes.Action>of(() -> Array.get(a, 1), () -> Array.getBoolean(a, 1), () -> Array.getByte(a, 1),
                    () -> Array.getChar(a, 1), () -> Array.getShort(a, 1), () -> Array.getInt(a, 1), () -> Array.getLong(a, 1),
                    () -> Array.getFloat(a, 1), () -> Array.getDouble(a, 1)).stream().map(ReflectedArrays::attempt).toList());
            System.out.println("  set " + List.<Runnable>of(() -> Array.setBoolean(a, 1, true), () -> Array.setByte(a, 1, (byte) -3),
                    () -> Array.setChar(a, 1, 'x'), () -> Array.setShort(a, 1, (short) -4), () -> Array.setInt(a, 1, -5),
                    () -> Array.setLong(a, 1, -6), () -> Array.setFloat(a, 1, 7.5f), () -> Array.setDouble(a, 1, 8.5),
                    () -> Array.set(a, 1, (short) 9), () -> Array.set(a, 1, "text"), () -> Array.set(a, 1, null))
                    .stream().map(store -> afterStore(a, store)).toList());
        }
        Outcomes.show("past the end", () -> Array.get(new int[1], 1));
        Outcomes.show("before the start", () -> Array.getLong(new int[1], -1));
        Outcomes.show("no array", () -> Array.getLength("text"));
        Outcomes.show("null", () -> Array.getLength(null));
        Outcomes.show("one dimension", () -> Array.newInstance(String[].class, 2));
        Outcomes.show("several", () -> Array.newInstance(int[].class, 2, 1));
        Outcomes.show("primitive", () -> Array.newInstance(long.class, 2, 3));
        Outcomes.show("negative", () -> Array.newInstance(int.class, -1));
        Outcomes.show("negative behind empty", () -> Array.newInstance(int.class, 0, -2));
        Outcomes.show("void", () -> Array.newInstance(void.class, 1));
        Outcomes.show("null type", () -> Array.newInstance(null, 1));
        Outcomes.show("no dimensions", () -> Array.newInstance(int.class, new int[0]));
        Outcomes.show("most dimensions", () -> Array.newInstance(int.class, new int[255]).getClass().getName().length());
        Outcomes.show("too many", () -> Array.newInstance(int[].class, new int[255]));
    }
}
