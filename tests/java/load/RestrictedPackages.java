// Which resolutions a security manager is asked about: never those within one protection domain.
// flags: -Djava.security.manager=allow
// releases: 17 21
import java.security.*;
import java.util.*;

@SuppressWarnings("removal")
public class RestrictedPackages {
    public static void main(String[] args) {
        List<String> providers = List.of("SUN", "SunPCSC", "XMLDSig");
        System.setSecurityManager(new SecurityManager());
        // The last two live in restricted packages of the platform loader, and have no permission to enter them.
        for (String name : providers)
            System.out.println(name + " " + (Security.getProvider(name) != null));
        try {
            System.out.println(sun.misc.Unsafe.class);
        } catch (AccessControlException e) {
            System.out.println(e.getPermission());
        }
    }
}
