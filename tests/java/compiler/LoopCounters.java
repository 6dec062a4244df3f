// A counter that is truncated, or that overflows, wraps as the bytecode says. Each loop gives up after 300 turns.
public class LoopCounters {
    static final int MAX = Integer.MAX_VALUE, MIN = Integer.MIN_VALUE;

    static long bytes(int from, int to) { long sum = 0; for (int i = from, n = 0; i < to && n++ < 300; i = (byte) (i + 1)) sum += i < 0 ? 1000 : i; return sum; }
    static long shorts(int from, int to) { long sum = 0; for (short i = (short) from, n = 0; i < to && n++ < 300; i += 7) sum += i / 4; return sum; }
    static long chars(int from, int to) { long sum = 0; for (char i = (char) to, n = 0; i >= from && n++ < 300; i--) sum += i; return sum; }
    static long masked(int from, int to) { long sum = 0; for (int i = from, n = 0; i < to && n++ < 300; i = i + 1 & 0x7f) sum += i; return sum; }
    static long inclusive(int from, int to) { long sum = 0; for (int i = from, n = 0; i <= to && n++ < 300; i++) sum += i % 8; return sum; }
    static long strided(int from, int to) { long sum = 0; for (int i = from & MAX, n = 0; i < to && n++ < 300; i += 5) sum += i / 2; return sum; }
    static long falling(int from, int to) { long sum = 0; for (int i = ~from, n = 0; i > ~to && n++ < 300; i -= 5) sum += i >> 28; return sum; }
    static long widened(int from, int to) { long sum = 0; for (int i = from, n = 0; i < to && n++ < 300; i++) sum += (long) (i + 9); return sum; }
    static long narrowed(int from, int to) { long sum = 0; for (long i = from, n = 0; (int) i <= to && n++ < 300; i++) sum += i; return sum; }

    interface Loop { long run(int from, int to); }

    static void show(String name, Loop loop) {
        Hot.show(name, () -> loop.run(1, 40), () -> loop.run(120, 130), () -> loop.run(32750, 32767),
                 () -> loop.run(0, 3), () -> loop.run(MAX - 8, MAX), () -> loop.run(MIN, MIN + 3));
    }

    public static void main(String[] args) {
        show("bytes", LoopCounters::bytes);
        show("shorts", LoopCounters::shorts);
        show("chars", LoopCounters::chars);
        show("masked", LoopCounters::masked);
        show("inclusive", LoopCounters::inclusive);
        show("strided", LoopCounters::strided);
        show("falling", LoopCounters::falling);
        show("widened", LoopCounters::widened);
        show("narrowed", LoopCounters::narrowed);
    }
}
