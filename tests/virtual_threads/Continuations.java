// The library's Continuation by itself: values across yields, nesting, pinning, and the stack of one that is suspended.
import java.util.*;
import jdk.internal.vm.*;

public class Continuations {
    static final ContinuationScope OUTER = new ContinuationScope("outer"), INNER = new ContinuationScope("inner");
    static final List<String> steps = new ArrayList<>();

    static int finish(Continuation continuation) {
        int runs = 0;
        for (; !continuation.isDone(); runs++) continuation.run();
        return runs;
    }

    // Each of these yields on the way down and on the way up, and returns its own type through every frame.
    static double doubles(int depth, float f, long l) {
        if (depth % 7 == 0) Continuation.yield(OUTER);
        double below = depth == 0 ? 0.25 : floats(depth - 1, new int[] {depth});
        if (depth % 5 == 0) Continuation.yield(OUTER);
        return below + f + l;
    }

    static float floats(int depth, int[] box) { return longs(depth, "" + depth) % 1000 + box[0]; }

    static long longs(int depth, String text) { return objects(depth).longValue() + (1L << 40) + text.length(); }

    static Double objects(int depth) { return doubles(depth, depth * 0.5f, depth * 3L); }

    static void values() {
        for (int depth : new int[] {0, 3, 40, 900}) {
            Set<Double> results = new HashSet<>();
            int runs = 0;
            for (int round = 0; round < 4000 / (depth + 10); round++)
                runs = finish(new Continuation(OUTER, () -> results.add(objects(depth))));
            System.out.println("depth " + depth + ": " + results + " in " + runs + " runs");
        }
    }

    static int descend(int depth, Runnable action) {
        if (depth > 0) return descend(depth - 1, action) + 1;
        action.run();
        return 0;
    }

    static void movesBetweenStacks() throws Exception {
        Continuation continuation = new Continuation(OUTER, () -> steps.add("" + objects(30)));
        for (int i = 0; !continuation.isDone(); i++) {
            int depth = i * 37 % 200;
            Threads.start(() -> descend(depth, continuation::run)).join();
            System.gc();
        }
        System.out.println("on many threads: " + steps.removeLast());
    }

    static void exceptions() {
        Continuation continuation = new Continuation(OUTER, () -> {
            try {
                descend(500, () -> { Continuation.yield(OUTER); throw new IllegalStateException("deep"); });
            } finally {
                Continuation.yield(OUTER);
            }
        });
        try {
            finish(continuation);
        } catch (IllegalStateException e) {
            Virtual.check(!Arrays.toString(e.getStackTrace()).contains("enterSpecial"), "a frame that HotSpot hides");
            List<String> trace = Virtual.methods(Continuations.class, e.getStackTrace());
            System.out.println(e + " under " + Collections.frequency(trace, "descend") + " frames, from " + trace.getLast()
                    + ", done " + continuation.isDone());
        }
    }

    static void inner() {
        steps.add("a");
        Continuation.yield(OUTER);
        steps.add("b");
        Continuation.yield(INNER);
        steps.add("c");
    }

    static void outer() { steps.add("runs " + finish(new Continuation(INNER, Continuations::inner))); }

    static void nesting() {
        Continuation continuation = new Continuation(OUTER, Continuations::outer);
        continuation.run();
        System.out.println("suspended in " + Virtual.methods(Continuations.class, continuation.getStackTrace()));
        System.out.println("nested: " + finish(continuation) + " " + steps);
    }

    static void walkScopes() {
        finish(new Continuation(OUTER, () -> descend(0, () -> finish(new Continuation(INNER, () -> {
            for (ContinuationScope scope : List.of(INNER, OUTER))
                System.out.println("as far as " + scope + ": " + Virtual.methods(Continuations.class,
                        jdk.internal.access.SharedSecrets.getJavaLangAccess().newStackWalkerInstance(Set.of(), scope, null)
                                .walk(frames -> frames.map(StackWalker.StackFrame::toStackTraceElement).toArray(StackTraceElement[]::new))));
        })))));
    }

    static void tryToYield() {
        boolean isPinned = Continuation.isPinned(OUTER);
        try {
            System.out.println(isPinned + " " + Continuation.yield(OUTER));
        } catch (IllegalStateException e) {
            System.out.println(isPinned + " " + e.getMessage());
        }
    }

    static class Initializer { static { descend(300, Continuations::tryToYield); } }

    static void pinning() {
        finish(new Continuation(OUTER, () -> {
            new Initializer();
            Continuation.pin();
            finish(new Continuation(INNER, Continuations::tryToYield));
            Continuation.unpin();
            try { Continuation.unpin(); } catch (IllegalStateException e) { System.out.println("not pinned"); }
            synchronized (steps) { tryToYield(); }
        }));
        synchronized (steps) { finish(new Continuation(OUTER, Continuations::tryToYield)); }
    }

    public static void main(String[] args) throws Exception {
        values();
        movesBetweenStacks();
        exceptions();
        nesting();
        walkScopes();
        pinning();
    }
}
