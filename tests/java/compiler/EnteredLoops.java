// On-stack replacement: a running loop moves into compiled code, and out again, without repeating or losing an effect.
public class EnteredLoops {
    static final int TURNS = 30_000;
    static int effects;
    static final Object LOCK = new Object();

    static int effect() { return ++effects; }

    static long inCondition() { long sum = 0; while (effect() < TURNS) sum += effects; return sum; }
    static long inUpdate() { long sum = 0; int i = 0; do sum += i; while ((i += effect() & 1) < TURNS); return sum; }

    static long nested() {
        long sum = 0;
        for (int i = 0; i < 3; i++, effect())
            for (int j = 0; j < 3; j++, effect()) {
                sum = sum * 3 + effect();
                for (int k = 0; k < TURNS / 3; k++) sum += i * j + k;
                if (i == 1 && j == 1) sum ^= effect();
            }
        return sum;
    }

    static String everyType(byte b, float f, Object o) {
        long j = 1L << 40; double d = 0.5; char c = 'a'; int[] a = {0}; String untouched = "kept";
        for (int i = 0; i < TURNS; i++) { j += i; d += f; c ^= i & 1; a[0] += b; if (i == TURNS - 9) o = effect(); }
        return j + " " + d + " " + c + " " + a[0] + " " + o + " " + untouched;
    }

    static synchronized String locked() {
        int held = 0;
        synchronized (LOCK) { for (int i = 0; i < TURNS; i++) synchronized (LOCK) { held += Thread.holdsLock(LOCK) ? 1 : 0; } }
        return held + " " + Thread.holdsLock(LOCK) + " " + Thread.holdsLock(EnteredLoops.class);
    }

    static int throwing() {
        int i = 0;
        try {
            for (;; i++) try { effects += 100 / (TURNS - i) % 2 / (i % 1000); } catch (ArithmeticException e) { if (i == TURNS) throw e; } finally { effect(); }
        } catch (ArithmeticException e) { return i; }
    }

    // The operand stack is not empty at this loop.
    static long underOperands(long x) { return x * effect() + switch (effect()) { default -> { long sum = 0; for (int i = 0; i < TURNS; i++) sum += i; yield sum; } }; }

    static int recursive(int depth) { int sum = 0; for (int i = 0; i < TURNS; i++) sum += i == TURNS / 2 && depth > 0 ? recursive(depth - 1) : 1; return sum; }

    public static void main(String[] args) {
        for (Outcomes.Action loop : new Outcomes.Action[] {EnteredLoops::inCondition, EnteredLoops::inUpdate, EnteredLoops::nested,
                () -> everyType((byte) -1, 0.25f, null), EnteredLoops::locked, EnteredLoops::throwing, () -> underOperands(1L << 50), () -> recursive(3)})
            for (int call = 0; call < 2; call++) {
                effects = 0;
                System.out.println(Hot.outcome(loop) + " after " + effects);
            }
    }
}
