import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** The programs that the tests watch. The first argument chooses one. */
public class Subject {
    static class Node {
        final String name;
        Node left, right;

        Node(String name) {
            this.name = name;
        }
    }

    static class Other {}

    static Node shared;
    static Object sink;

    /** Changes a random graph between young and full collections. */
    static void churn() {
        Random random = new Random(19);
        Node[] table = new Node[8];
        List<Node> list = new ArrayList<>();
        for (int round = 0; round < 8; round++) {
            for (int i = 0; i < 8; i++) {
                Node node = new Node(null), other = table[random.nextInt(table.length)];
                node.left = table[random.nextInt(table.length)];
                switch (random.nextInt(5)) {
                    case 0 -> shared = node;
                    case 1 -> list.add(node);
                    default -> table[random.nextInt(table.length)] = node;
                }
                if (other != null)
                    other.right = random.nextBoolean() ? node : null;
            }
            if (round % 3 == 2)
                System.gc();
            else
                for (int i = 0; i < 40; i++)
                    sink = " ".repeat(100_000);
        }
    }

    static void roots() {
        Node a = new Node("A");
        shared = new Node("S");
        Map<String, Node> map = new HashMap<>(Map.of("key", new Node("M")));
        new Other();
        System.gc();
    }

    static void markup() {
        Node node = new Node("<img src=x>");
        node.left = new Node("</script><script>document.title='run'</script> {{ 7*7 }} \0 \ud83d\ude00");
        node.right = new Node("half of a pair: \ud800");
        System.gc();
    }

    static void many() {
        for (int i = 0; i < 100_000; i++) {
            shared = new Node(null);
            if (i % 2000 == 1999)
                System.gc();
        }
    }

    static void nested(int depth) {
        synchronized (new Other()) {
            if (depth > 0)
                nested(depth - 1);
        }
    }

    /** Gives a concurrent collector the time for its cycles. */
    static void fill() throws InterruptedException {
        for (int i = 0; i < 240; i++) {
            sink = " ".repeat(50_000);
            Thread.sleep(i % 8 == 0 ? 1 : 0);
        }
    }

    static void settle() throws InterruptedException {
        Node a = new Node("A");
        a.left = new Node("B");
        a.left.left = new Node("C");
        fill();
        fill();
        a.left = null;
        fill();
        System.gc();
    }

    static void startDaemon(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
    }

    static void parkAtDepth(int depth, CountDownLatch parked) {
        if (depth > 0)
            parkAtDepth(depth - 1, parked);
        parked.countDown();
        while (true)
            LockSupport.park();
    }

    /** Threads keep blocking on a lock whose holder sleeps. The deep stacks make a scan of the roots slow to reach it. */
    static void contended() throws InterruptedException {
        Other lock = new Other();
        CountDownLatch parked = new CountDownLatch(101);
        startDaemon("holder", () -> {
            synchronized (lock) {
                parkAtDepth(0, parked);
            }
        });
        for (int i = 0; i < 100; i++)
            startDaemon("deep", () -> parkAtDepth(2000, parked));
        parked.await();
        for (int i = 0; i < 200; i++) {
            for (int j = 0; j < 100; j++)
                sink = " ".repeat(1000);
            startDaemon("contender", () -> {
                synchronized (lock) {}
            });
            Thread.sleep(1);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        switch (args[0]) {
            case "churn" -> churn();
            case "settle" -> settle();
            case "roots" -> roots();
            case "markup" -> markup();
            case "many" -> many();
            case "nested" -> nested(8);
            case "contended" -> contended();
            default -> throw new IllegalStateException(String.valueOf(new Other()));
        }
    }
}
