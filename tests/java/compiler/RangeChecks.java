// A range check that is hoisted or removed fails at just the turn where it would have, also when its bounds overflow.
public class RangeChecks {
    static final int MAX = Integer.MAX_VALUE, MIN = Integer.MIN_VALUE;

    static void offset(int[] a, int from, int to, int offset) { for (int i = from; i < to; i++) a[i + offset]++; }
    static void inclusive(int[] a, int from, int to, int offset) { for (int i = from; i <= to; i++) a[i + offset]++; }
    static void downward(int[] a, int from, int to, int offset) { for (int i = to; i >= from; i--) a[i + offset]++; }
    static void strided(int[] a, int from, int to, int offset) { for (int i = from; i < to; i += 3) a[i + offset]++; }
    static void scaled(int[] a, int from, int to, int offset) { for (int i = from; i < to; i++) a[i * 0x40000000 + offset]++; }
    static void mirrored(int[] a, int from, int to, int offset) { for (int i = from; i < to; i++) a[offset - i]++; }
    static void unequal(int[] a, int from, int to, int offset) { for (int i = from; i != to; i += 2) a[i + offset]++; }
    static void tested(int[] a, int from, int to, int offset) { do a[from + offset]++; while (++from < to); }
    static void neighbours(int[] a, int i, int to, int offset) { a[i]++; a[i + 2]++; a[i + MAX + offset]++; a[i + 1]++; }
    static void compared(int[] a, int i, int to, int offset) { if (i + 1 < a.length && i > -2) a[i + 1]++; if (i - 1 >= 0) a[i - 1]++; }
    static void reduced(int[] a, int i, int to, int offset) { a[to & a.length - 1]++; a[i % a.length]++; a[Math.abs(offset) % 8]++; }

    interface Loop { void run(int[] a, int from, int to, int offset); }

    static Outcomes.Action on(Loop loop, int length, int from, int to, int offset) {
        return () -> {
            int[] a = new int[length];
            try { loop.run(a, from, to, offset); } catch (IndexOutOfBoundsException e) { return new Object[] {e.getMessage(), a}; }
            return a;
        };
    }

    static void show(String name, Loop loop, int offset) {
        Hot.show(name, on(loop, 8, 0, 4, offset), on(loop, 8, MAX - 3, MAX, MIN + 4), on(loop, 8, MIN, MIN + 4, MIN),
                 on(loop, 8, 2, MAX, 0), on(loop, 8, -1, 5, 0), on(loop, 0, 0, 0, 0), on(loop, 8, 1, 8, MAX));
    }

    public static void main(String[] args) {
        show("offset", RangeChecks::offset, 1);
        show("inclusive", RangeChecks::inclusive, 1);
        show("downward", RangeChecks::downward, 1);
        show("strided", RangeChecks::strided, 1);
        show("scaled", (a, from, to, offset) -> scaled(a, from, to == 4 ? 1 : to, offset), 1);
        show("mirrored", RangeChecks::mirrored, 6);
        show("unequal", RangeChecks::unequal, 1);
        show("tested at the end", RangeChecks::tested, 1);
        show("neighbours", RangeChecks::neighbours, -MAX);
        show("compared", RangeChecks::compared, 1);
        show("reduced", RangeChecks::reduced, 1);
    }
}
