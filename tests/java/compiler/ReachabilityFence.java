// Compiled code keeps an object alive up to Reference.reachabilityFence, though it has no other use for it.
import java.lang.ref.*;

public class ReachabilityFence {
    static class Resource { int handle = 1; }
    static WeakReference<Resource> watcher;
    static Runnable[] actions = {() -> {}, () -> {}, () -> {}, System::gc};

    static Resource open() { Resource resource = new Resource(); watcher = new WeakReference<>(resource); return resource; }

    static int use(int turns, int which) {
        Resource resource = open();
        int sum = 0;
        try {
            for (int i = 0, handle = resource.handle; i < turns; i++) {
                actions[i == 2 ? which : i % 3].run();
                sum += watcher.refersTo(null) ? 0 : handle;
            }
        } finally {
            Reference.reachabilityFence(resource);
        }
        return sum;
    }

    public static void main(String[] args) {
        System.out.println(Hot.repeat(() -> use(5, 0)) + ", and across a collection " + use(5, 3) + " " + use(5, 3));
    }
}
