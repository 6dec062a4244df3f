// Starts threads and watches them.
class Threads {
    interface Body { void run() throws Exception; }

    // What the body throws is printed, and so becomes part of the test's output.
    static Thread start(Body body) {
        Thread thread = new Thread(() -> { try { body.run(); } catch (Exception e) { System.out.println(e); } });
        thread.start();
        return thread;
    }

    // A thread's change of state raises no event, so a test has to watch for it.
    static void await(Thread thread, Thread.State state) { while (thread.getState() != state) Thread.yield(); }
}
