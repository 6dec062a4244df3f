// A class that is its own supertype is circular (JVMS 5.3.5), even if its loader could not find it by name.
import java.io.*;

public class OwnSupertype extends ClassLoader {
    static byte[] type(String name, String supertype, boolean isInterface) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(0xCAFEBABE);
        out.writeInt(61);
        out.writeShort(7);
        int index = 1;
        for (String text : new String[] {name, supertype, "java/lang/Object"}) {
            out.writeByte(1);
            out.writeUTF(text);
            out.writeByte(7);
            out.writeShort(index);
            index += 2;
        }
        for (int word : isInterface ? new int[] {0x601, 2, 6, 1, 4, 0, 0, 0} : new int[] {0x21, 2, 4, 0, 0, 0, 0}) out.writeShort(word);
        return bytes.toByteArray();
    }

    final boolean ofInterfaces;

    OwnSupertype(boolean ofInterfaces) { this.ofInterfaces = ofInterfaces; }

    Class<?> define(String name, String supertype) {
        try {
            byte[] bytes = type(name, supertype, ofInterfaces);
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) { throw new UncheckedIOException(e); }
    }

    @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
        return name.equals("Middle") ? define("Middle", "Own") : super.findClass(name);
    }

    public static void main(String[] args) {
        for (boolean ofInterfaces : new boolean[] {false, true})
            for (String supertype : new String[] {"Own", "Middle", "Missing"})
                Outcomes.show("Own extends " + supertype, () -> new OwnSupertype(ofInterfaces).define("Own", supertype));
    }
}
