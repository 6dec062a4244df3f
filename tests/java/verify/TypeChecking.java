// Ill-typed bytecode is rejected with HotSpot's error, and its nearest sound neighbour is accepted.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
public class TypeChecking {
    static final String NEW = "new java/lang/Object", INIT = "invokespecial java/lang/Object <init> ()V";
    static final String SUPER = "invokespecial java/util/AbstractList <init> ()V";

    static void main(String what, int maxStack, int maxLocals, String text) { new Assembly(61).main(maxStack, maxLocals, text).show(what); }
    static void method(String what, String descriptor, String text) { new Assembly(61).method("g", descriptor, 4, 4, text).show(what); }
    static void constructor(String what, String text) { new Assembly(61).method("<init>", "()V", 4, 4, text).show(what); }

    static void stackAndLocals() {
        main("underflow", 2, 0, "iconst_1; iadd; ireturn");
        main("overflow", 1, 0, "iconst_1; dup; ireturn");
        main("long overflows", 1, 0, "lconst_1; l2i; ireturn");
        main("float as int", 1, 0, "fconst_1; ireturn");
        main("wrong return", 1, 0, "aconst_null; areturn");
        main("no result", 1, 0, "return");
        main("throw string", 1, 0, "ldc text; athrow");
        main("half a long", 2, 0, "lconst_1; pop; ireturn");
        main("dup into a long", 4, 0, "lconst_1; iconst_1; dup_x1; ireturn");
        main("dup under a long", 4, 0, "lconst_1; iconst_2; dup_x2; pop; pop2; ireturn");
        main("swap a long", 3, 0, "iconst_1; lconst_1; swap; ireturn");
        main("unset local", 1, 1, "iload 0; ireturn");
        main("local out of range", 1, 0, "iconst_1; istore 0; iconst_1; ireturn");
        main("upper half overwritten", 2, 2, "lconst_1; lstore 0; iconst_1; istore 1; lload 0; l2i; ireturn");
        main("lower half overwritten", 2, 3, "lconst_1; lstore 1; lconst_0; lstore 0; lload 1; l2i; ireturn");
        main("iinc on a float", 1, 1, "fconst_1; fstore 0; iinc 0 1; iconst_1; ireturn");
    }

    static void controlFlow() {
        main("falls off the end", 1, 0, "iconst_1");
        main("jump without frame", 1, 0, "goto a; a:; iconst_1; ireturn");
        main("jump with frame", 1, 0, "goto a; a:; frame /; iconst_1; ireturn");
        main("dead code without frame", 1, 0, "iconst_1; ireturn; iconst_2; ireturn");
        main("frame invents a local", 1, 1, "goto a; a:; frame I /; iload 0; ireturn");
        main("frame forgets a local", 1, 1, "iconst_1; istore 0; frame /; iload 0; ireturn");
        main("frame of other depth", 2, 0, "iconst_1; frame / I I; ireturn");
        main("frame too large", 1, 0, "goto a; a:; frame I /; iconst_1; ireturn");
        main("top is not a value", 1, 0, "iconst_1; frame / top; pop; iconst_1; ireturn");
        main("top under a value", 3, 0, "lconst_1; iconst_3; frame / top top I; ireturn");
        main("tops of a long or two ints", 4, 0, """
            iconst_0; ifeq ints; lconst_1; goto join
            ints:; frame /; iconst_1; iconst_2
            join:; frame / top top; iconst_4; iconst_1; iadd; ireturn""");
        main("subroutine", 1, 1, "jsr a; a:; frame / top; iconst_1; ireturn");
        main("catch a string", 1, 0, "try a b b java/lang/String; a:; aconst_null; athrow; b:; frame / top; iconst_1; ireturn");
        main("handler misses a store", 1, 1, """
            try a b b; iconst_1; istore 0; a:; fconst_1; fstore 0; aconst_null; athrow
            b:; frame I / java/lang/Throwable; pop; iload 0; ireturn""");
        main("store ends the try", 1, 1, """
            try a b c; iconst_1; istore 0; a:; fconst_1; fstore 0; b:; iconst_5; ireturn
            c:; frame I / java/lang/Throwable; pop; iload 0; ireturn""");
    }

    static void arraysAndClasses() {
        method("bytes of booleans", "([Z)I", "aload 0; iconst_0; baload; ireturn");
        method("chars of shorts", "([S)I", "aload 0; iconst_0; caload; ireturn");
        method("objects of ints", "([I)V", "aload 0; iconst_0; aconst_null; aastore; return");
        method("element of null", "()Ljava/lang/String;", "aconst_null; iconst_0; aaload; areturn");
        method("length of an object", "(Ljava/lang/Object;)I", "aload 0; arraylength; ireturn");
        method("covariant arrays", "([[Ljava/lang/Long;)[[Ljava/lang/Number;", "aload 0; areturn");
        method("contravariant arrays", "([Ljava/lang/Number;)[Ljava/lang/Long;", "aload 0; areturn");
        method("array as Cloneable", "([I)Ljava/lang/Cloneable;", "aload 0; areturn");
        method("array as Runnable", "([I)Ljava/lang/Runnable;", "aload 0; areturn");
        method("missing class as interface", "()Ljava/lang/Runnable;", "aconst_null; checkcast Missing; areturn");
        method("missing class as class", "()Ljava/lang/Number;", "aconst_null; checkcast Missing; areturn");
        method("too few dimensions", "()V", "iconst_1; iconst_1; multianewarray [I 2; return");
        method("too many dimensions", "()V", "iconst_1; anewarray " + "[".repeat(255) + "I; return");
        method("new array", "()V", "new [I; return");
        method("bad element type", "()V", "iconst_1; newarray 12; return");
    }

    static void members() {
        method("protected field of a T", "(LT;)I", "aload 0; getfield java/util/AbstractList modCount I; ireturn");
        method("protected field of another", "(Ljava/util/ArrayList;)I", "aload 0; getfield java/util/AbstractList modCount I; ireturn");
        method("clone an array", "([I)V", "aload 0; invokevirtual java/lang/Object clone ()Ljava/lang/Object;; return");
        method("clone an object", "(Ljava/lang/Object;)V", "aload 0; invokevirtual java/lang/Object clone ()Ljava/lang/Object;; return");
        method("protected constructor", "()V", "new java/util/AbstractList; " + SUPER + "; return");
        method("super call on another", "(Ljava/util/ArrayList;)V", "aload 0; invokespecial java/util/AbstractList clear ()V; return");
        method("special call to a stranger", "(LT;)V", "aload 0; invokespecial java/lang/Thread run ()V; return");
        method("arguments swapped", "()V", "iconst_1; lconst_1; invokestatic java/lang/Long rotateLeft (JI)J; return");
        method("constructor called virtually", "()V", NEW + "; invokevirtual java/lang/Object <init> ()V; return");
    }

    static void initialization() {
        method("used before init", "()I", NEW + "; invokevirtual java/lang/Object hashCode ()I; ireturn");
        method("cast before init", "()V", NEW + "; checkcast java/lang/Object; return");
        method("init twice", "()V", NEW + "; dup; " + INIT + "; " + INIT + "; return");
        method("init as another class", "()V", "new java/lang/String; " + INIT + "; return");
        method("alias in a local", "()Ljava/lang/Object;", NEW + "; dup; astore 0; " + INIT + "; aload 0; areturn");
        method("frame names no new", "()V", "a:; aconst_null; frame / @a; return");
        main("loop before init", 3, 1, """
            iconst_3; istore 0; n:; %s; a:; frame I / @n; iinc 0 -1; iload 0; ifne a; %s; iload 0; ireturn""".formatted(NEW, INIT));
        method("new meets its own object", "()V", "return; n:; frame @n /; " + NEW + "; " + INIT + "; aload 0; checkcast T; return");
        constructor("no super call", "return");
        constructor("grandparent's constructor", "aload 0; " + INIT + "; return");
        constructor("own field before super", "aload 0; iconst_1; putfield T own I; aload 0; " + SUPER + "; return");
        constructor("inherited field before super", "aload 0; iconst_1; putfield T modCount I; aload 0; " + SUPER + "; return");
        constructor("frame hides this", "goto a; a:; frame top /; return");
        constructor("super call in a try", "try a b c; a:; aload 0; " + SUPER + "; b:; return; c:; frame this / java/lang/Throwable; athrow");
    }

    public static void main(String[] args) {
        stackAndLocals();
        controlFlow();
        arraysAndClasses();
        members();
        initialization();
    }
}
