// invokeinterface checks its receiver against the interface that it names, however hot and varied the call has been.
// The verifier lets any reference pass as an interface, so the callers are generated without a cast.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import java.lang.invoke.MethodHandles;
import java.util.function.UnaryOperator;
import jdk.internal.org.objectweb.asm.*;

public class InterfaceCalls implements Opcodes {
    interface Base { default String inherited() { return "inherited"; } }
    interface Named extends Base {
        default String own() { return "own"; }
        private String secret() { return "secret"; }
    }
    static class First implements Named { public String toString() { return "first"; } }
    static class Second extends First {}
    static class Third extends First {}
    static class Stranger implements Base { public String own() { return "stranger"; } }

    @SuppressWarnings("unchecked")
    static UnaryOperator<Object> caller(String method, String result) throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC, "Caller", null, "java/lang/Object", new String[] {"java/util/function/UnaryOperator"});
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
        code = writer.visitMethod(ACC_PUBLIC, "apply", "(Ljava/lang/Object;)Ljava/lang/Object;", null, null);
        code.visitVarInsn(ALOAD, 1);
        code.visitMethodInsn(INVOKEINTERFACE, "InterfaceCalls$Named", method, "()Ljava/lang/" + result + ";", true);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        return (UnaryOperator<Object>) MethodHandles.lookup()
            .defineHiddenClass(writer.toByteArray(), true, MethodHandles.Lookup.ClassOption.NESTMATE)
            .lookupClass().getConstructor().newInstance();
    }

    static void show(String what, UnaryOperator<Object> call, Object receiver) {
        try {
            System.out.println(what + ": " + call.apply(receiver));
        } catch (IncompatibleClassChangeError | NullPointerException e) {
            System.out.println(what + ": " + e.getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        Object[] receivers = {new First(), new Second(), new Third()};
        for (String method : new String[] {"own", "inherited", "secret", "toString", "getClass"})
            for (int kinds : new int[] {1, receivers.length}) {
                UnaryOperator<Object> call = caller(method, method.equals("getClass") ? "Class" : "String");
                for (int i = 0; i < 3000; i++) call.apply(receivers[i % kinds]);
                for (Object receiver : new Object[] {receivers[2], new Stranger(), null}) show(method + " after " + kinds, call, receiver);
            }
    }
}
