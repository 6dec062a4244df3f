// Access-control contexts: the domains on the stack, privileged frames, and what a new thread inherits.
// releases: 17 21
import java.security.*;
import java.util.concurrent.Callable;
import java.util.function.Function;

@SuppressWarnings("removal")
public class AccessContexts {
    static final Permission NEEDED = new RuntimePermission("needed");

    /** Defined again, in a domain that has the permission. */
    public static class Trusted implements Function<AccessControlContext, String>, PrivilegedAction<String> {
        public String run() { return check(); }

        public String apply(AccessControlContext limit) {
            return "plain " + check() + ", privileged " + AccessController.doPrivileged(this) + ", limited "
                    + AccessController.doPrivileged(this, limit);
        }

        public static String check() {
            System.gc();
            try {
                AccessController.checkPermission(new RuntimePermission("needed"));
                return "granted";
            } catch (AccessControlException e) {
                return "denied";
            }
        }
    }

    /** Likewise. A thread that runs it is limited only by the context that it inherits. */
    public static class Spawner implements Runnable, Callable<Thread> {
        public Thread call() { return AccessController.doPrivileged((PrivilegedAction<Thread>) () -> new Thread(this)); }

        public void run() {
            try {
                AccessController.checkPermission(new RuntimePermission("needed"));
                System.out.println("thread granted");
            } catch (AccessControlException e) {
                System.out.println("thread denied");
            }
        }
    }

    static ProtectionDomain domain(boolean isTrusted) {
        Permissions permissions = new Permissions();
        if (isTrusted)
            permissions.add(NEEDED);
        return new ProtectionDomain(null, permissions);
    }

    static class Loader extends ClassLoader {
        Object instance(Class<?> original) throws Exception {
            byte[] bytes = ClassFiles.read(original.getName());
            return defineClass(original.getName(), bytes, 0, bytes.length, domain(true)).getConstructor().newInstance();
        }
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        var trusted = (Function<AccessControlContext, String>) new Loader().instance(Trusted.class);
        for (boolean isTrusted : new boolean[] {false, true})
            System.out.println(trusted.apply(new AccessControlContext(new ProtectionDomain[] {domain(isTrusted)})));
        System.out.println("privileged by the untrusted: " + AccessController.doPrivileged((PrivilegedAction<String>) trusted));

        var spawner = (Callable<Thread>) new Loader().instance(Spawner.class);
        for (Thread thread : new Thread[] {new Thread((Runnable) spawner), spawner.call()}) {
            thread.start();
            thread.join();
        }
    }
}
