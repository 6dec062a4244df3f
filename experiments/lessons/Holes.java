/** Drops every other block, and then asks for a large block and a small one. */
public class Holes {
    public static void main(String[] args) {
        byte[][] blocks = new byte[7][];
        for (int i = 0; i < blocks.length; i++)
            blocks[i] = new byte[12 * 1024];
        blocks[1] = null;
        blocks[3] = null;
        blocks[5] = null;
        System.gc();

        byte[] large = new byte[28 * 1024];
        byte[] small = new byte[12 * 1024];
        System.gc();
    }
}
