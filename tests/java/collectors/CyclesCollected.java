// The backup trace cures the leak of CyclesLeak.
// flags: -Xmx16m -XX:+CollectCycles
// collectors: refcount
public class CyclesCollected {
    public static void main(String[] args) {
        CyclesLeak.main(args);
    }
}
