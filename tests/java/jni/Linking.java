// Which names link to a library's functions, and which loader FindClass uses while the library is unloaded.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// native: linking.c
// collectors: appel markcompact
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.*;
import jdk.internal.org.objectweb.asm.*;

public class Linking extends ClassLoader {
    static final String[] NAMES = {"_b", "1b", "4b"};
    static final CountDownLatch unloading = new CountDownLatch(1);

    static void unloaded() { unloading.countDown(); }

    Class<?> plugin() {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC, "Plugin", null, "java/lang/Object", null);
        for (String name : NAMES) writer.visitMethod(ACC_PUBLIC | ACC_STATIC | ACC_NATIVE, name, "()I", null, null);
        MethodVisitor code = writer.visitMethod(ACC_STATIC, "<clinit>", "()V", null, null);
        code.visitLdcInsn("linking");
        code.visitMethodInsn(INVOKESTATIC, "java/lang/System", "loadLibrary", "(Ljava/lang/String;)V", false);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
        byte[] bytes = writer.toByteArray();
        return defineClass(null, bytes, 0, bytes.length);
    }

    static void callEach(Class<?> plugin) throws Exception {
        for (String name : NAMES) {
            try {
                System.out.println(name + " " + plugin.getMethod(name).invoke(null));
            } catch (InvocationTargetException e) {
                System.out.println(name + " " + e.getCause());
            }
        }
    }

    public static void main(String[] args) throws Exception {
        callEach(new Linking().plugin());
        System.gc();
        System.out.println("JNI_OnUnload found the application's class " + unloading.await(60, TimeUnit.SECONDS));
    }
}
