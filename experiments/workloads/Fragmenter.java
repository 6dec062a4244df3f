import java.util.Arrays;

/**
 * The classic way to fragment a heap. Each phase fills it with objects of one range of sizes, and a scattered few of them
 * outlive the phase. The next phase's objects are larger, and do not fit in the holes between those survivors.
 */
public class Fragmenter {
    static final int[] PHASE_SIZES = {32, 96, 320, 1024, 4096};
    static final int WORKING_BYTES = 4 << 20, TURNOVERS = 4, KEEP_ONE_IN = 8;

    static int seed;

    static int below(int bound) {
        seed = seed * 1103515245 + 12345;
        return (seed >>> 8) % bound;
    }

    static int blocks(int kind) {
        return WORKING_BYTES / (PHASE_SIZES[kind] * 3 / 2 + 20);
    }

    public static void main(String[] args) {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        seed = 1;
        // The tables are made first, so that only the blocks compete for holes.
        byte[][] working = new byte[blocks(0)][];
        byte[][][] survivors = new byte[PHASE_SIZES.length][][];
        for (int kind = 0; kind < survivors.length; kind++) survivors[kind] = new byte[blocks(kind) / KEEP_ONE_IN][];
        long checksum = 0;
        for (int phase = 0; phase < PHASE_SIZES.length * scale; phase++) {
            int kind = phase % PHASE_SIZES.length, size = PHASE_SIZES[kind], count = blocks(kind);
            for (int step = 0; step < count * TURNOVERS; step++) {
                byte[] block = new byte[size + below(size)];
                block[0] = (byte) step;
                working[step < count ? step : below(count)] = block;
            }
            for (int i = 0; i < survivors[kind].length; i++) survivors[kind][i] = working[i * KEEP_ONE_IN];
            Arrays.fill(working, null);
        }
        for (byte[][] kept : survivors)
            for (byte[] block : kept) checksum = checksum * 31 + block[0] + block.length;
        System.out.println(checksum);
    }
}
