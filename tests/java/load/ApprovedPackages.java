// Once a security manager has let one class at a restricted class, it is not asked again for that protection domain.
// flags: -Djava.security.manager=allow
// releases: 17 21
import java.security.Permission;

@SuppressWarnings("removal")
public class ApprovedPackages {
    static int questions;

    static class First { static Object use() { return sun.misc.Signal.class; } }
    static class Second { static Object use() { return sun.misc.Signal.class; } }

    public static void main(String[] args) {
        System.setSecurityManager(new SecurityManager() {
            @Override public void checkPermission(Permission permission) {}

            @Override public void checkPackageAccess(String name) { questions += name.equals("sun.misc") ? 1 : 0; }
        });
        First.use();
        int asked = questions;
        Second.use();
        System.out.println("asked for the first " + (asked > 0) + ", and for the second " + (questions > asked));
    }
}
