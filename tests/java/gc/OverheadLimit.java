// Every allocation fits, but only after a collection that recovers a hundredth of the heap: the VM gives up, and the
// program can go on once it frees memory. The share of time is left out, because a busy machine changes it.
// flags: -Xmx16m -XX:GCTimeLimit=0
// collectors: markcompact
public class OverheadLimit {
    public static void main(String[] args) {
        FullHeap.fill(160 * 1024);
        try {
            FullHeap.makeGarbage();
        } catch (OutOfMemoryError e) {
            FullHeap.chain = null;
            System.out.println(e.getMessage() + " in " + e.getStackTrace()[0].getMethodName());
        }
        for (int i = 0; i < 100_000; i++) FullHeap.sink = new byte[1000];
        System.out.println("recovered");
    }
}
