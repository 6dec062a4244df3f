// A yield that finds no room for its frames throws, and the continuation can go on and yield later.
import jdk.internal.vm.*;

public class NoRoomToFreeze {
    static final ContinuationScope SCOPE = new ContinuationScope("scope");
    static Object[] ballast;

    static int descend(int depth, Runnable action) {
        if (depth > 0) return descend(depth - 1, action) + 1;
        action.run();
        return 0;
    }

    static void fillHeap() {
        for (int size = 1 << 20; size > 100; size /= 4)
            try { while (true) ballast = new Object[] {ballast, new byte[size]}; } catch (OutOfMemoryError full) { }
    }

    static void yieldInFullHeap() {
        fillHeap();
        try {
            Continuation.yield(SCOPE);
        } catch (OutOfMemoryError e) {
            ballast = null;
            System.out.println("no room");
        }
        Continuation.yield(SCOPE);
    }

    public static void main(String[] args) {
        Continuation continuation = new Continuation(SCOPE, () -> {
            Continuation.yield(SCOPE);
            System.out.println("returned through " + descend(8000, NoRoomToFreeze::yieldInFullHeap));
        });
        int runs = 0;
        for (; !continuation.isDone(); runs++) continuation.run();
        System.out.println("runs " + runs);
    }
}
