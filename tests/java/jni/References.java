// Local, global and weak references while objects move and die, critical regions, and threads that attach.
// flags: -Xmx32m
// needs: tracing
// native: references.c
import java.util.concurrent.atomic.AtomicInteger;

public class References {
    static final AtomicInteger greeted = new AtomicInteger();
    static volatile boolean done;
    static volatile Object sink;

    static native boolean loadedWithOwnLoader();
    static native String kinds(Object object);
    static native int distinctLocals(int order);
    static native String acrossCollections(String argument);
    static native String nestedFrames();
    static native void remember(Object strong, Object weak);
    static native Object recall(boolean strong);
    static native boolean weakIsNull();
    static native void forget();
    static native void addInCriticalRegions(int[] array, int[] ones, int times);
    static native String attach(String name, boolean daemon);
    static native int inner();
    static native int misreadings(Box box, int times);
    static class Box { long value = 0x1122334455667788L; }

    static void collect() { for (int i = 0; i < 2000; i++) sink = new byte[100]; inner(); System.gc(); }

    static String greet() {
        Thread thread = Thread.currentThread();
        greeted.incrementAndGet();
        return thread.getName() + " " + thread.isDaemon() + " " + thread.getThreadGroup().getName() + " " + thread.getStackTrace().length;
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("references");
        System.out.println("JNI_OnLoad found this class " + loadedWithOwnLoader());
        System.out.println(kinds("object"));
        for (int order = 0; order < 4; order++) System.out.println("references are reused " + (distinctLocals(order) < 10_000));
        System.out.println(acrossCollections(new String("argument")));
        System.out.println(nestedFrames());

        Object held = new StringBuilder("weak");
        remember(new StringBuilder("strong"), held);
        collect();
        System.out.println(recall(true) + " " + (recall(false) == held) + " " + weakIsNull());
        held = null;
        collect();
        System.out.println(recall(true) + " " + recall(false) + " " + weakIsNull());
        var watcher = new java.lang.ref.WeakReference<>(recall(true));
        forget();
        collect();
        System.out.println("deleted " + watcher.get());

        Thread collector = new Thread(() -> { for (int i = 0; i < 60 && !done; i++) collect(); });
        collector.start();
        int[] array = new int[1000], ones = new int[1000];
        java.util.Arrays.fill(ones, 1);
        addInCriticalRegions(array, ones, 20_000);
        System.out.println("misread while it moved " + misreadings(new Box(), 5_000_000));
        done = true;
        collector.join();
        System.out.println("critical " + java.util.Arrays.stream(array).allMatch(n -> n == 20_000));

        System.out.println(attach("visitor", false));
        System.out.println(attach("background visitor", true));
        System.out.println("greeted " + greeted + ", left " + Thread.getAllStackTraces().keySet().stream().noneMatch(t -> t.getName().contains("visitor")));
    }
}
