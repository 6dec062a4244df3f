// A program whose lifetimes are known, for test_sites.py. Each turn of the loop allocates 1,024 bytes.
import java.util.ArrayList;
import java.util.List;

public class Lifetimes {
    static final class Kept {
        final Kept next;
        Kept(Kept next) { this.next = next; }
    }

    static volatile Object sink;
    static Kept kept;
    static final Object[] near = new Object[100], far = new Object[4096], some = new Object[1024];
    static final List<Object> list = new ArrayList<>();

    static void turn(int i) {
        sink = new long[62]; // instant: 512 bytes, dead before the next allocation
        sink = null;
        near[i % near.length] = new int[61]; // near: 256 bytes, for 100 KiB
        far[i % far.length] = new short[58]; // far: 128 bytes, for 4 MiB
        sink = new char[50]; // some: 112 bytes, of which a quarter lives for 4 MiB
        if (i % 4 == 0) some[i / 4 % some.length] = sink;
        sink = null;
        kept = new Kept(kept); // kept: 16 bytes, for ever
    }

    public static void main(String[] args) throws Exception {
        int turns = Integer.parseInt(args[0]), threadCount = args.length > 1 ? Integer.parseInt(args[1]) : 1;
        for (int i = 0; i < 10000; i++) list.add(args); // list
        Thread[] threads = new Thread[threadCount];
        for (int t = 0; t < threadCount; t++) {
            threads[t] = new Thread(() -> { for (int i = 0; i < turns / threadCount; i++) turn(i); });
            threads[t].start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println("turned");
        if (args.length > 2) System.exit(System.in.read());
    }
}
