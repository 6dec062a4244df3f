// Identity hashes and interned strings stay the same as objects move: small and huge ones, locked or not.
// flags: -Xmx48m
import java.util.*;

public class IdentityHashes {
    static volatile Object sink;

    static void move() {
        for (int i = 0; i < 20000; i++) sink = new byte[1000];
        System.gc();
    }

    static boolean keepsHash(int length, boolean inflate) throws InterruptedException {
        sink = new byte[length];
        byte[] object = new byte[length];
        int hash;
        synchronized (object) {
            if (inflate) object.wait(1);
            hash = object.hashCode();
            move();
            if (hash != object.hashCode() || !Thread.holdsLock(object)) return false;
        }
        move();
        return hash == object.hashCode() && !Thread.holdsLock(object);
    }

    public static void main(String[] args) throws Exception {
        for (int length : new int[] {0, 5000, 6 << 20})
            System.out.println("length " + length + " " + keepsHash(length, false) + " " + keepsHash(length, true));

        Object[] objects = new Object[10000];
        int[] hashes = new int[objects.length];
        for (int i = 0; i < objects.length; i++) {
            sink = new byte[i % 300];
            objects[i] = i % 3 == 0 ? new Object() : i % 3 == 1 ? new byte[i % 17] : new Object[i % 5];
            if (i % 2 == 0) hashes[i] = System.identityHashCode(objects[i]);
        }
        String interned = new StringBuilder("mid").append(args.length).append("den").toString().intern();
        System.gc();
        for (int i = 1; i < objects.length; i += 2) hashes[i] = System.identityHashCode(objects[i]);
        for (int i = 0; i < 100_000; i++) sink = new int[500];
        move();
        int stable = 0;
        for (int i = 0; i < objects.length; i++) if (objects[i].hashCode() == hashes[i]) stable++;
        System.out.println("stable " + stable + " spread " + (Arrays.stream(hashes).distinct().count() > 9000) + " interned " + (interned == "mid0den"));
    }
}
