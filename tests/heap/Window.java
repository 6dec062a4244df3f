// The program that test_totals.py measures. It has the name of the lab's class, so that it can set marks.
package midden;

public class Window {
    static volatile Object sink;
    static Object[] kept = new Object[20000];

    private static native void mark(boolean begin);

    static void churn(int count) {
        for (int i = 0; i < count; i++) sink = new byte[1000];
    }

    static void replace(int count) {
        for (int i = 0; i < count; i++) kept[i % kept.length] = new int[60];
    }

    static void inThread(Runnable work) {
        Thread thread = new Thread(work);
        thread.start();
        while (thread.isAlive()) Thread.yield();
    }

    public static void main(String[] args) throws Exception {
        Runnable work = switch (args[0]) {
            case "churn" -> () -> churn(50000);
            case "replace" -> () -> replace(1000000);
            case "large" -> () -> inThread(() -> sink = new byte[777000]);
            default -> () -> { };
        };
        churn(20000);
        mark(true);
        work.run();
        mark(false);
        churn(20000);
    }
}
