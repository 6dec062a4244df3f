// No loop delays a pause: each of these would run for a minute or for ever, and collections go on meanwhile.
public class LoopsPoll {
    static volatile boolean hasStarted, hasEnded;
    static double sink;

    static double counted(int n) { double x = 3; for (int i = 0; i < n; i++) x = 7 / (7 / (7 / (7 / (7 / (7 / x))))); return x; }
    static double nested(int n) { int x = 1; for (int i = 0; i < n; i++) for (int j = 0; j < 900; j++) for (int k = 0; k < 900; k++) x = x * 31 + k; return x; }
    static double wide(int n) { long x = 1; for (long i = 0; i < (long) n * n; i++) x = x * 31 + i; return x; }
    static double empty(int n) { while (n == Integer.MAX_VALUE) {} return n; }
    static double catching(int n) { for (int[] none = {};;) try { return none[n]; } catch (RuntimeException e) { if (n != Integer.MAX_VALUE) return 0; } }
    static double branching(int n) { return n < 2 ? n : branching(Math.min(n, 90) - 1) + branching(Math.min(n, 90) - 2); }

    interface Loop { double run(int n); }

    static void show(String name, Loop loop, int times) throws InterruptedException {
        for (int i = 0; i < times; i++) sink = loop.run(3);
        hasStarted = false;
        Thread thread = new Thread(() -> { hasStarted = true; sink = loop.run(Integer.MAX_VALUE); hasEnded = true; });
        thread.setDaemon(true);
        thread.start();
        while (!hasStarted) Thread.yield();
        for (int i = 0; i < 5; i++) { Thread.sleep(1); System.gc(); }
        System.out.println(name + (hasEnded ? " ended first" : " was paused"));
    }

    public static void main(String[] args) throws InterruptedException {
        show("counted", LoopsPoll::counted, Hot.TIMES);
        show("nested", LoopsPoll::nested, 3);
        show("wide", LoopsPoll::wide, Hot.TIMES);
        show("empty", LoopsPoll::empty, Hot.TIMES);
        show("catching", LoopsPoll::catching, Hot.TIMES);
        show("branching", LoopsPoll::branching, Hot.TIMES);
    }
}
