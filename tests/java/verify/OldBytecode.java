// Class files with no stack maps, and the instructions that javac no longer writes or seldom needs: jsr, ret and wide.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
public class OldBytecode {
    static void show(String what, String text) { new Assembly(49).main(4, 400, text).show(what); }

    public static void main(String[] args) {
        show("one subroutine, two callers", "iconst_1; istore 0; jsr s; jsr s; iload 0; ireturn; s:; astore 1; iinc 0 10; ret 1");
        show("nested subroutines", """
            iconst_0; istore 0; jsr outer; jsr outer; iload 0; ireturn
            outer:; astore 1; jsr inner; iinc 0 100; jsr inner; ret 1
            inner:; astore 2; iinc 0 1; ret 2""");
        show("return past a subroutine", """
            iconst_0; istore 0; jsr outer; iload 0; ireturn
            outer:; astore 1; jsr inner; iinc 0 100; ret 1
            inner:; astore 2; iinc 0 1; ret 1""");
        show("an int or an object, kept across a collection", """
            sipush 4097; istore 0; jsr s; iload 0; istore 2
            iconst_5; newarray 10; astore 0; jsr s; aload 0; arraylength; iload 2; iadd; ireturn
            s:; astore 1; invokestatic java/lang/System gc ()V; ret 1""");
        show("finally after a throw", """
            try a b h; iconst_0; istore 0; a:; iconst_1; iload 0; idiv; istore 0; b:; jsr s; iload 0; ireturn
            h:; astore 2; jsr s; aload 2; instanceof java/lang/ArithmeticException; iload 0; iadd; ireturn
            s:; astore 1; iinc 0 40; ret 1""");
        show("stack passes through", "bipush 7; jsr s; jsr s; ireturn; s:; astore 0; dup; imul; ret 0");
        show("subroutine left by a jump", """
            iconst_0; istore 0; top:; iinc 0 1; jsr s; iload 0; ireturn
            s:; astore 1; iload 0; sipush 5000; if_icmplt top; ret 1""");
        show("address dropped", "jsr s; iconst_1; ireturn; s:; pop; iconst_2; ireturn");
        show("far subroutine", "iconst_0; istore 0; jsr s; iload 0; ireturn; " + "nop; ".repeat(33000) + "s:; astore 1; iinc 0 9; ret 1");
        show("wide locals", """
            lconst_1; lstore 300; dconst_1; dstore 302; fconst_2; fstore 304; ldc abc; astore 305; iconst_0; istore 399
            jsr s; lload 300; l2i; dload 302; d2i; iadd; fload 304; f2i; iadd; iload 399; iadd
            aload 305; invokevirtual java/lang/String length ()I; iadd; ireturn
            s:; astore 306; iinc 399 -30000; ret 306""");
        show("recursive subroutine", "jsr s; iconst_1; ireturn; s:; astore 0; jsr s; ret 0");
        show("ret to an int", "iconst_1; istore 0; ret 0");
        show("address loaded", "jsr s; iconst_1; ireturn; s:; astore 0; aload 0; pop; ret 0");
        show("types merge", "iconst_0; ifeq a; iconst_1; goto b; a:; fconst_1; b:; ireturn");
        show("protected field", "new java/util/ArrayList; dup; invokespecial java/util/ArrayList <init> ()V; getfield java/util/AbstractList modCount I; ireturn");
        show("missing class", "aconst_null; checkcast Missing; athrow");
        for (int version : new int[] {45, 50, 51})
            new Assembly(version).main(1, 0, "goto a; a:; iconst_3; ireturn").show("no stack map in version " + version);
    }
}
