// System.gc() gives the system the memory of a burst, although an array that was made after it lives on.
// flags: -Xms8m -Xmx128m
// collectors: appel cms g1 genimmix immix lxr malloc markcompact marksweep parallel refcount semispace shenandoah
import java.nio.file.Files;
import java.nio.file.Path;

public class MemoryReturned {
    static final int BURST_KB = 40_000;
    static Object[] burst;
    static byte[] late;

    static long residentKb() throws Exception {
        for (String line : Files.readAllLines(Path.of("/proc/self/status")))
            if (line.startsWith("VmRSS:")) return Long.parseLong(line.split("\\s+")[1]);
        throw new AssertionError();
    }

    public static void main(String[] args) throws Exception {
        long before = residentKb();
        for (int i = 0; i < BURST_KB; i++) burst = new Object[] {burst, new byte[1000]};
        late = new byte[100_000];
        System.out.println("taken " + (residentKb() - before > BURST_KB * 3 / 4));
        burst = null;
        for (int i = 0; i < 6; i++) System.gc();
        System.out.println("returned " + (residentKb() - before < BURST_KB / 2));
        int sum = 0;
        for (int i = 0; i < 30; i++) {
            burst = new Object[] {burst, late = new byte[1_000_000]};
            for (int j = 0; j < late.length; j += 997) sum |= late[j];
        }
        System.out.println("reused memory is zero " + (sum == 0));
    }
}
