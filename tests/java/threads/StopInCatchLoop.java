// An exception that Thread.stop sends is never delivered to a handler of another type.
// releases: 17
public class StopInCatchLoop {
    static class Mine extends RuntimeException { long field; }
    static volatile boolean started;
    static volatile Object wrong;
    static void spin(Mine e) {
        for (;;) {
            started = true;
            try { throw e; } catch (Mine m) {
                if (m != e) { wrong = m; return; }
                m.field++;
            }
        }
    }
    @SuppressWarnings({"deprecation", "removal"})
    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 20 && wrong == null; i++) {
            started = false;
            Thread t = new Thread(() -> spin(new Mine()));
            t.setDaemon(true);
            t.start();
            while (!started) Thread.sleep(1);
            Thread.sleep(2);
            t.stop();
            t.join(5000);
            if (t.isAlive()) { System.out.println("thread survived stop()"); return; }
        }
        System.out.println(wrong == null ? "ok" : "catch (Mine) received " + wrong.getClass().getName());
    }
}
