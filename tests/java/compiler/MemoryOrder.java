// Compiled code reads a volatile anew each time, and what was written before it; a volatile store is not passed by a load.
import java.lang.invoke.*;

public class MemoryOrder {
    static final int ROUNDS = 3000;
    static volatile int ball, left, right;
    static int payload, opaque;
    static final VarHandle OPAQUE;
    static {
        try { OPAQUE = MethodHandles.lookup().findStaticVarHandle(MemoryOrder.class, "opaque", int.class); }
        catch (ReflectiveOperationException e) { throw new AssertionError(e); }
    }

    static void pause(int spins) { if (spins % 256 == 255) Thread.yield(); }

    static int rally(int side) {
        int stale = 0;
        for (int turn = side; turn < ROUNDS; turn += 2) {
            int before = payload;
            for (int spins = 0; ball != turn; spins++) pause(spins);
            if (payload != turn) stale += 1 + before * 0;
            payload = turn + 1;
            ball = turn + 1;
        }
        return stale;
    }

    // Each thread counts up and reads the other's count. Of two stores, one at least is seen by the other's load.
    static final int[] SEEN_BY_LEFT = new int[200_000], SEEN_BY_RIGHT = new int[SEEN_BY_LEFT.length];
    static void countLeft() { for (int i = 1; i < SEEN_BY_LEFT.length; i++) { left = i; SEEN_BY_LEFT[i] = right; } }
    static void countRight() { for (int i = 1; i < SEEN_BY_RIGHT.length; i++) { right = i; SEEN_BY_RIGHT[i] = left; } }

    public static void main(String[] args) throws Exception {
        int[] stale = {0, 0};
        Thread other = Threads.start(() -> stale[1] = rally(1));
        stale[0] = rally(0);
        other.join();
        System.out.println("stale payloads " + (stale[0] + stale[1]));

        other = Threads.start(() -> { for (int spins = 0; (int) OPAQUE.getOpaque() == 0; spins++) if (spins == 100_000) ball = -1; });
        while (ball != -1) Thread.yield();
        OPAQUE.setOpaque(1);
        other.join();

        other = Threads.start(MemoryOrder::countRight);
        countLeft();
        other.join();
        int unseen = 0;
        for (int i = 1; i < SEEN_BY_LEFT.length; i++)
            if (SEEN_BY_LEFT[i] + 1 < SEEN_BY_RIGHT.length && SEEN_BY_RIGHT[SEEN_BY_LEFT[i] + 1] < i) unseen++;
        System.out.println("pairs of stores that missed each other " + unseen);
    }
}
