// A thread's change of state raises no event, so a test has to watch for it.
class ThreadStates {
    static void await(Thread thread, Thread.State state) { while (thread.getState() != state) Thread.yield(); }
}
