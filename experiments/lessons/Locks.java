/** One lock: taken, taken again, wanted by a second thread, and waited on. */
public class Locks {
    static class Account {
        Entry latest;
    }

    static class Entry {}

    public static void main(String[] args) throws InterruptedException {
        Account account = new Account();
        Thread teller = new Thread(() -> {
            synchronized (account) {
                account.latest = null;
                account.notify();
            }
        }, "teller");

        synchronized (account) {
            account.latest = new Entry();
            synchronized (account) {
                account.latest = new Entry();
                teller.start();
                while (teller.getState() != Thread.State.BLOCKED)
                    Thread.sleep(1);
                while (account.latest != null)
                    account.wait();
            }
        }
        teller.join();
    }
}
