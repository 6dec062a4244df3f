// Fills the heap with small live objects, so that a collection has much to trace and nothing to free.
class FullHeap {
    static Object[] chain;
    static volatile Object sink;

    // Leaves about that many bytes free.
    static void fill(int spareBytes) {
        byte[][] spare = new byte[spareBytes / 1024][];
        for (int i = 0; i < spare.length; i++) spare[i] = new byte[1024];
        try {
            for (;;) chain = new Object[] {chain};
        } catch (OutOfMemoryError e) {
            for (int i = 0; i < spare.length; i++) spare[i] = null;
        }
    }

    static void makeGarbage() { for (;;) sink = new byte[40]; }
}
