// Compaction makes room for the array that Fragmented cannot place.
// flags: -Xms16m -Xmx16m
// collectors: markcompact appel cms
public class Compacted {
    public static void main(String[] args) {
        Fragmented.main(args);
    }
}
