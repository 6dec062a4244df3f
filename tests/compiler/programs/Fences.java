// Methods with volatile stores. Each name ends in the number of fences that its compiled code needs.
import java.util.concurrent.atomic.AtomicInteger;

public class Fences {
    static final AtomicInteger count = new AtomicInteger();
    static Fences published;
    volatile int a, b;
    int plain;

    void alone1() { a = 1; }

    void twoStores1() { a = plain; b = plain + 1; }

    void loadBetween2() { a = 1; b = b + 1; }

    void beforeAtomic0() { a = 1; count.getAndIncrement(); }

    void atomicOnOnePath1(int i) { a = 1; if (i % 2 == 0) count.getAndIncrement(); }

    synchronized void onlyIfRecursive1() { a = 1; }

    static void unpublished0() { Fences made = new Fences(); made.a = 1; published = made; }

    static void afterPublishing1() { Fences made = new Fences(); published = made; made.a = 1; }

    static void publishedInALoop1(int turns) {
        Fences made = new Fences();
        for (int i = 0; i < turns; i++) if (i % 2 == 0) made.a = i; else published = made;
    }

    public static void main(String[] args) {
        Fences fences = new Fences();
        for (int i = 0; i < 30_000; i++) {
            fences.alone1();
            fences.twoStores1();
            fences.loadBetween2();
            fences.beforeAtomic0();
            fences.atomicOnOnePath1(i);
            fences.onlyIfRecursive1();
            unpublished0();
            afterPublishing1();
            if (i % 100 == 0) publishedInALoop1(1000);
        }
    }
}
