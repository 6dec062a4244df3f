// A cache of soft values fills the heap several times over, and its table must still be able to double. The entries that
// stay are scattered among the values that go, whether those are small objects too or not.
// collectors: marksweep refcount malloc cms
import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.Map;

public class SoftCacheGrows {
    static int fill(int count, int valueBytes) {
        Map<Integer, SoftReference<byte[]>> cache = new HashMap<>();
        for (int key = 0; key < count; key++)
            cache.put(key, new SoftReference<>(new byte[valueBytes]));
        return cache.size();
    }

    public static void main(String[] args) {
        System.out.println(fill(100_000, 2000));
        System.out.println(fill(250_000, 230));
    }
}
