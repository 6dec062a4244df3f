// Threads that enter a circular hierarchy at different classes each get the error, though each holds a lock that the
// next one wants.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import java.util.*;
import java.util.concurrent.*;
import jdk.internal.org.objectweb.asm.*;

public class CircularHierarchy extends ClassLoader {
    static { registerAsParallelCapable(); }

    final int length;
    final CountDownLatch allLocked;

    CircularHierarchy(int length) {
        this.length = length;
        allLocked = new CountDownLatch(length);
    }

    @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
        allLocked.countDown();
        try {
            allLocked.await();
        } catch (InterruptedException e) {
            throw new ClassNotFoundException(name, e);
        }
        ClassWriter writer = new ClassWriter(0);
        writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, name, null, "C" + (Integer.parseInt(name.substring(1)) + 1) % length, null);
        byte[] bytes = writer.toByteArray();
        return defineClass(name, bytes, 0, bytes.length);
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newCachedThreadPool();
        for (int length = 1; length <= 4; length++) {
            ClassLoader loader = new CircularHierarchy(length);
            List<Future<?>> attempts = new ArrayList<>();
            for (int i = 0; i < length; i++) {
                String name = "C" + i;
                attempts.add(pool.submit(() -> Class.forName(name, false, loader)));
            }
            for (Future<?> attempt : attempts)
                try {
                    System.out.println(attempt.get());
                } catch (ExecutionException e) {
                    System.out.println("cycle of " + length + ": " + e.getCause().getClass().getName());
                }
        }
        pool.shutdown();
    }
}
