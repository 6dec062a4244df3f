// Methods far larger than javac writes. Each holds many arrays of length 1 across a collection, and adds up their lengths.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
public class HugeMethods {
    static final String ARRAY = "iconst_1; newarray 10\n", COLLECT = "invokestatic java/lang/System gc ()V\n";

    public static void main(String[] args) {
        StringBuilder stores = new StringBuilder(), loads = new StringBuilder();
        for (int local = 0; local < 60_000; local += 40) {
            stores.append(ARRAY + "astore " + local + "\n");
            loads.append("aload " + local + "; arraylength; iadd\n");
        }
        new Assembly(52).main(2, 60_000, stores + COLLECT + "iconst_0\n" + loads + "ireturn").show("locals");

        String shuffled = ARRAY.repeat(2) + (ARRAY + "dup_x2; pop\n" + ARRAY + "dup_x1; pop\n").repeat(1000);
        new Assembly(52).main(2010, 0, shuffled + COLLECT + "iconst_0\n" + "swap; arraylength; iadd\n".repeat(2002) + "ireturn")
            .show("shuffled stack");

        // Each subroutine calls the next twice, so the innermost is reached by 64 chains of callers.
        StringBuilder nested = new StringBuilder(ARRAY + "astore 7; iconst_0; istore 8; jsr S0; iload 8; ireturn\n");
        for (int level = 0; level < 6; level++)
            nested.append("S%d:; astore %d; jsr S%d; jsr S%3$d; ret %1$d\n".formatted(level, level, level + 1));
        nested.append("S6:; astore 6\n" + COLLECT + "aload 7; arraylength; iload 8; iadd; istore 8; ret 6");
        new Assembly(49).main(2, 9, nested.toString()).show("subroutines");
    }
}
