// A loop moves to newer code while it runs, and a local that only the code after it reads still follows its object.
// flags: -Xmx16m
public class LoopChangesCode {
    static Object sink;

    static void ignore(Object unused) {}

    static int mix(int s, int i) {
        s = s * 31 + i;
        s ^= s >>> 7;
        return s + (s << 3);
    }

    static int run(int turns, int coldTurns) {
        Object ignored = new int[] {1, 2, 3};
        int[] read = {4, 5, 6};
        int s = 0;
        for (int i = 0; i < turns; i++) {
            sink = new long[100];
            for (int k = 0; i >= coldTurns && k < 3; k++) {
                s = mix(mix(mix(mix(s, i), k), i), k);
            }
        }
        ignore(ignored);
        return s + read[2];
    }

    public static void main(String[] args) {
        for (int i = 0; i < 300; i++) {
            run(0, 0);
        }
        System.out.println(run(60_000, 30_000));
    }
}
