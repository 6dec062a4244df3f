// The variables that generated programs share, and the source of their arguments. The first phase is tame: nothing is
// null, short or zero, so the compiler speculates. Each later phase is wilder, and its guesses fail.
import java.lang.reflect.Array;

class Inputs {
    record Pair(int x, long y, Cell cell) {}

    static final long[] EDGES = {0, 1, -1, 31, 32, 64, 127, 128, -128, 255, 32767, 32768, 65535, Integer.MAX_VALUE,
        Integer.MAX_VALUE - 1, Integer.MIN_VALUE, Integer.MIN_VALUE + 1, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] REAL_EDGES = {0, -0.0, 0.5, -0.5, 1e30, -1e300, 0x1p31, 0x1p63, Double.NaN, Double.MIN_VALUE,
        Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    static final String[] TEXTS = {"a", "Aa", "BB", "midden heap", "\u00e9t\u00e9 indien", "\u03b1\u03b2\u03b3 abc 123", ""};

    static int phase, turn, start, limit, divisor;
    static long randomState;
    static Cell cell; static Cell[] Cell_array, other_Cells;
    static int static_int; static int[] int_array, other_ints;
    static long static_long; static long[] long_array, other_longs;
    static float static_float; static float[] float_array, other_floats;
    static double static_double; static double[] double_array, other_doubles;
    static byte static_byte; static byte[] byte_array, other_bytes;
    static short static_short; static short[] short_array, other_shorts;
    static char static_char; static char[] char_array, other_chars;
    static boolean static_boolean; static boolean[] boolean_array, other_booleans;

    static long random() {
        randomState = randomState * 6364136223846793005L + 1442695040888963407L;
        return randomState ^ randomState >>> 29;
    }

    static int below(int bound) { return (int) (random() >>> 33) % bound; }
    static boolean isAmiss() { return phase == 2 && below(24) == 0; }
    static long number() { return below(4) >= phase ? below(40) + 1 : below(2) == 0 ? random() : EDGES[below(EDGES.length)]; }
    static double real() { return below(4) >= phase ? below(200) / 8.0 - 3 : REAL_EDGES[below(REAL_EDGES.length)]; }

    static int some_int() { return (int) number(); }
    static long some_long() { return number(); }
    static float some_float() { return (float) real(); }
    static double some_double() { return real(); }
    static byte some_byte() { return (byte) number(); }
    static short some_short() { return (short) number(); }
    static char some_char() { return (char) number(); }
    static boolean some_boolean() { return below(2) == 0; }
    static int[] some_int_array() { return isAmiss() ? null : below(2) == 0 ? int_array : other_ints; }
    static long[] some_long_array() { return isAmiss() ? null : below(2) == 0 ? long_array : other_longs; }
    static float[] some_float_array() { return isAmiss() ? null : below(2) == 0 ? float_array : other_floats; }
    static double[] some_double_array() { return isAmiss() ? null : below(2) == 0 ? double_array : other_doubles; }
    static byte[] some_byte_array() { return isAmiss() ? null : below(2) == 0 ? byte_array : other_bytes; }
    static short[] some_short_array() { return isAmiss() ? null : below(2) == 0 ? short_array : other_shorts; }
    static char[] some_char_array() { return isAmiss() ? null : below(2) == 0 ? char_array : other_chars; }
    static boolean[] some_boolean_array() { return isAmiss() ? null : below(2) == 0 ? boolean_array : other_booleans; }
    static Cell[] some_Cell_array() { return isAmiss() ? null : below(2) == 0 ? Cell_array : other_Cells; }
    static Cell some_Cell() { return isAmiss() ? null : Cell_array[below(Cell_array.length)]; }
    static String some_String() { return isAmiss() ? null : TEXTS[below(4 + phase * 3 / 2)]; }
    static Integer some_Integer() { return isAmiss() ? null : (Integer) some_int(); }
    static Pair some_Pair() { return new Pair(some_int(), some_long(), some_Cell()); }
    static Object some_Object() { return switch (below(1 + 2 * phase)) {
        case 0 -> some_Cell(); case 1 -> some_String(); case 2 -> some_Integer(); case 3 -> Cell_array; default -> int_array; }; }

    /** Makes new arrays and cells, before the old ones decay to zeros and NaNs. */
    static void refresh() {
        int length = isAmiss() ? 1 + below(7) : 16 + below(below(4) == 0 ? 60 : 8), other = isAmiss() ? below(8) : length;
        int_array = new int[length]; other_ints = new int[other]; static_int = some_int();
        long_array = new long[length]; other_longs = new long[other]; static_long = some_long();
        float_array = new float[length]; other_floats = new float[other]; static_float = some_float();
        double_array = new double[length]; other_doubles = new double[other]; static_double = some_double();
        byte_array = new byte[length]; other_bytes = new byte[other]; static_byte = some_byte();
        short_array = new short[length]; other_shorts = new short[other]; static_short = some_short();
        char_array = new char[length]; other_chars = new char[other]; static_char = some_char();
        boolean_array = new boolean[length]; other_booleans = new boolean[other]; static_boolean = some_boolean();
        for (int i = 0; i < length; i++) {
            int_array[i] = some_int();
            long_array[i] = some_long();
            float_array[i] = some_float();
            double_array[i] = some_double();
            byte_array[i] = some_byte();
            short_array[i] = some_short();
            char_array[i] = some_char();
            boolean_array[i] = some_boolean();
        }
        for (Object[] pair : arrayPairs()) System.arraycopy(pair[0], 1, pair[1], 0, Math.min(length - 1, Array.getLength(pair[1])));
        Cell_array = new Cell[8];
        other_Cells = isAmiss() ? new Odd[8] : new Cell[8];
        for (int i = 0; i < 8; i++) Cell_array[i] = below(4) < phase ? new Odd(some_int(), null) : new Cell(some_int(), null);
        for (int i = 0; i < 8; i++) {
            Cell_array[i].next = some_Cell();
            other_Cells[i] = other_Cells instanceof Odd[] ? new Odd(i, Cell_array[i]) : some_Cell();
        }
        cell = Cell_array[0];
    }

    /** Enough for several vectors of any width, and now and then for more than the turns between two polls. */
    static int longLength() { return below(40) == 0 ? 8180 + below(90) : 12 + below(below(4) == 0 ? 500 : 80); }

    /** A new array of that length, made of runs from the given one. */
    static Object stretched(Object array, int length) {
        Object copy = Array.newInstance(array.getClass().componentType(), length);
        for (int done = 0, count; done < length; done += count) {
            int from = below(Array.getLength(array));
            System.arraycopy(array, from, copy, done, count = Math.min(Array.getLength(array) - from, length - done));
        }
        return copy;
    }

    static void chooseBounds() {
        start = isAmiss() ? below(5) - 3 : below(3);
        limit = isAmiss() ? below(40) - 2 : 3 + below(4);
        divisor = isAmiss() ? below(2) - 1 : 1 + below(9);
    }

    static Object[][] arrayPairs() {
        return new Object[][] {{int_array, other_ints}, {long_array, other_longs}, {float_array, other_floats},
            {double_array, other_doubles}, {byte_array, other_bytes}, {short_array, other_shorts},
            {char_array, other_chars}, {boolean_array, other_booleans}};
    }
}
