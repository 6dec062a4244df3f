// Clones and small nested arrays, which compiled code builds from plain allocations. The copies are kept across
// collections, or are removed by escape analysis and rebuilt.
import java.lang.invoke.*;
import java.util.*;

public class InlineCopies {
    enum Side { LEFT, MIDDLE, RIGHT }

    static class Base implements Cloneable {
        static int shared = 1;
        boolean flag = true;
        byte small = -3;
        char letter = '\uffee';
        short half = -300;
        final long wide;
        float single = 1.5f;
        double real = -0.0;
        Object link;

        Base(long wide) {
            this.wide = wide;
            link = new long[] {wide};
        }

        Base copy() {
            try {
                return (Base) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }

        @Override public String toString() {
            return List.of(getClass().getSimpleName(), flag, small, (int) letter, half, wide, single, real, ((long[]) link)[0]).toString();
        }
    }

    static final class Derived extends Base {
        final String name = new String("derived");

        Derived(long wide) { super(wide); }

        @Override public String toString() { return super.toString() + name; }
    }

    static class Uncloneable {
        String attempt() {
            try {
                return clone().toString();
            } catch (CloneNotSupportedException e) {
                return "refused";
            }
        }
    }

    static final boolean[] FLAGS = {true, false, true};
    static final char[] LETTERS = {'a', '\u8000'};
    static final double[] REALS = {1, -0.0, Double.NaN};
    static final Object[] LINKS = new String[] {"a", null};
    static final Base[] KEPT = new Base[64];

    static String instances(int round) {
        Base original = round % 3 == 0 ? new Derived(round) : new Base(round), copy = original.copy();
        String expected = original.toString();
        original.small++;
        original.link = null;
        Base older = KEPT[round % KEPT.length];
        KEPT[round % KEPT.length] = copy.copy();
        if (!copy.toString().equals(expected) || (older != null && ((long[]) older.link)[0] != round - KEPT.length))
            throw new AssertionError(copy + " " + older);
        return new Derived(5).copy() + new Uncloneable().attempt();
    }

    static String removed(boolean isRare) {
        Base original = new Base(9), copy = original.copy();
        Side[] sides = Side.values();
        sides[0] = sides[2];
        copy.half++;
        return isRare ? original + " " + copy + Arrays.toString(sides) : copy.half + " " + original.half + sides[0];
    }

    static String arrays(int round) {
        LETTERS[0] = (char) round;
        char[] letters = LETTERS.clone();
        LETTERS[0]++;
        Object[] copies = {FLAGS.clone(), letters[0] == (char) round, (int) letters[1], REALS.clone(), LINKS.clone(),
            LINKS.clone().getClass(), new long[] {1L << 40, -1}.clone(), new byte[] {-1}.clone(), new short[0].clone(), Side.values()};
        return Arrays.deepToString(copies);
    }

    static String nested(int length) {
        try {
            int[][] square = new int[3][length];
            String[][][] cube = new String[2][2][1], partial = new String[2][length][];
            square[1][0] = 7;
            cube[1][0][0] = "x";
            return Arrays.deepToString(new Object[] {square, cube, partial, partial[0].getClass(), new long[0][length]});
        } catch (NegativeArraySizeException e) {
            return e.toString();
        }
    }

    /** The library clones a MemberName here, which has a field that only the VM knows of. */
    static String constructed() throws Throwable {
        return MethodHandles.lookup().findConstructor(Derived.class, MethodType.methodType(void.class, long.class)).invoke(3L).toString();
    }

    public static void main(String[] args) throws Throwable {
        List<String> first = null;
        for (int round = 0; round < 1500; round++) {
            List<String> results = List.of(instances(round), removed(false), arrays(round), nested(2), constructed());
            if (first == null) first = results;
            if (!results.equals(first)) throw new AssertionError(round + ": " + results);
            if (round % 500 == 0) System.gc();
        }
        first.forEach(System.out::println);
        System.out.println(removed(true));
        for (int i = 0; i < 300; i++) nested(-4);
        System.out.println(nested(-4));
    }
}
