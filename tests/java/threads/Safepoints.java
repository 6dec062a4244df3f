// Threads which spin, sleep, park or block in I/O never hold up a collection and keep their references.
// flags: -Xmx32m
import java.net.*;
import java.util.*;
import java.util.concurrent.*;

public class Safepoints {
    static volatile boolean stop;
    static volatile Object sink;
    static final CountDownLatch started = new CountDownLatch(5);
    static final String[] results = new String[5];

    static Thread start(int slot, Callable<Object> blocker) {
        Thread t = new Thread(() -> {
            int[] mine = {slot, slot * 11};
            started.countDown();
            try { results[slot] = blocker.call() + " " + Arrays.toString(mine); } catch (Exception e) { results[slot] = e.getClass().getSimpleName() + Arrays.toString(mine); }
        });
        t.start();
        return t;
    }

    public static void main(String[] args) throws Exception {
        Thread forever = new Thread(() -> { for (;;) { } });
        forever.setDaemon(true);
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 2, loopback); Socket client = new Socket(loopback, server.getLocalPort()); Socket peer = server.accept()) {
            Semaphore gate = new Semaphore(0);
            List<Thread> threads = List.of(
                start(0, () -> { while (!stop) { } return "spun"; }),
                start(1, () -> new String(peer.getInputStream().readNBytes(5))),
                start(2, () -> { try (Socket s = server.accept()) { return "accepted"; } }),
                start(3, () -> { Thread.sleep(600000); return "slept"; }),
                start(4, () -> { gate.acquire(); return "acquired"; }));
            started.await();
            long bytes = 0;
            for (int i = 0; i < 30000; i++) { byte[] b = new byte[4000]; sink = b; bytes += b.length; if (i % 10000 == 0) System.gc(); }
            stop = true;
            forever.start();
            Thread.sleep(20);
            System.gc();
            client.getOutputStream().write("hello".getBytes());
            new Socket(loopback, server.getLocalPort()).close();
            threads.get(3).interrupt();
            gate.release();
            for (Thread t : threads) t.join();
            System.out.println(bytes + " " + Arrays.toString(results) + " " + forever.isAlive());
        }
    }
}
