// A ThreadDeath that arrives while the VM has called Java for its own ends is neither lost nor remembered as the
// outcome of what the VM was doing.
// releases: 17
import java.io.IOException;

public class StopInsideVm {
    public static class Member {}

    // Defines the two classes again. The first request for the nest's host waits to be stopped.
    static class SlowLoader extends ClassLoader {
        boolean hasWaited;

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("StopInsideVm")) return super.loadClass(name, resolve);
            if (name.equals("StopInsideVm") && !hasWaited) {
                hasWaited = true;
                for (;;) java.util.concurrent.locks.LockSupport.park();
            }
            try (var in = getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    @SuppressWarnings({"deprecation", "removal"})
    public static void main(String[] args) throws Exception {
        Class<?> member = new SlowLoader().loadClass("StopInsideVm$Member");
        Thread asker = Threads.start(() -> {
            try { System.out.println("not stopped " + member.getNestHost()); } catch (ThreadDeath e) { System.out.println("stopped"); }
        });
        Threads.await(asker, Thread.State.WAITING);
        asker.stop();
        asker.join();
        System.out.println("host " + member.getNestHost().getName());

        // The VM asks a failed initialiser's exception for its stack, which needs the exception's lock.
        Thread initializer;
        synchronized (failure) {
            initializer = Threads.start(() -> {
                try {
                    try { new Broken(); } catch (Error e) { if (e instanceof ThreadDeath) throw e; } // here or just after
                    Thread.sleep(0);
                    System.out.println("not stopped");
                } catch (ThreadDeath e) {
                    System.out.println("stopped");
                }
            });
            Threads.await(initializer, Thread.State.BLOCKED);
            initializer.stop();
        }
        initializer.join();
    }

    static final RuntimeException failure = new RuntimeException();

    static class Broken { static { if (failure != null) throw failure; } }
}
