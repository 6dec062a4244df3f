// Objects whose only reference keeps moving between old holders and the stack survive concurrent marking.
// flags: -Xmx64m
public class MovingTargets {
    static final int HOLDERS = 30000, CARRIED = 50;
    static final class Holder { Holder next; Token token; }
    static final class Token { final int id; final long[] proof; Token(int id) { this.id = id; proof = new long[] {id * 7919L}; } }
    static final Holder[] holders = new Holder[HOLDERS];
    static final Object[] ageing = new Object[6000];
    static int seed = 1;
    static int random(int bound) { seed = seed * 1103515245 + 12345; return (seed >>> 8) % bound; }

    /** Takes tokens out of the heap, holds them only in frames while allocating, and puts them back. */
    static void carry(int depth) {
        if (depth == 0) {
            for (int i = 0; i < 100; i++) ageing[random(ageing.length)] = new byte[1500];
            return;
        }
        Holder from = holders[random(HOLDERS)], other = holders[random(HOLDERS)];
        Token token = from.token;
        if (token != null && other.token != null && from != other) { from.token = other.token; other.token = token; token = from.token; }
        from.token = null;
        carry(depth - 1);
        if (token != null) from.token = token;
    }

    public static void main(String[] args) {
        for (int i = 0; i < HOLDERS; i++) { holders[i] = new Holder(); holders[i].token = new Token(i); if (i > 0) holders[i].next = holders[i - 1]; }
        System.gc();
        for (int phase = 0; phase < 5; phase++) {
            for (int i = 0; i < 600; i++) carry(CARRIED);
            boolean[] seen = new boolean[HOLDERS];
            int intact = 0; long digest = 0;
            for (Holder h = holders[HOLDERS - 1]; h != null; h = h.next) {
                if (!seen[h.token.id] && h.token.proof[0] == h.token.id * 7919L) intact++;
                seen[h.token.id] = true;
                digest = digest * 31 + h.token.id;
            }
            System.out.println("phase " + phase + " intact " + intact + " digest " + digest);
        }
    }
}
