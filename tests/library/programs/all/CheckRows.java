// Reads the lines of library_rows, and prints those that name something that this JDK does not have.
import java.io.*;
import java.util.*;

public class CheckRows {
    static final Map<String, Set<String>> classes = new HashMap<>();

    // From the class file, because reflection hides some fields.
    static Set<String> members(String name) throws IOException {
        Set<String> found = new HashSet<>();
        InputStream bytes = ClassLoader.getSystemResourceAsStream(name + ".class");
        if (bytes == null) return found;
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.readAllBytes()));
        in.skipBytes(8);
        String[] texts = new String[in.readUnsignedShort()];
        for (int i = 1; i < texts.length; i++)
            switch (in.readByte()) {
                case 1 -> texts[i] = in.readUTF();
                case 5, 6 -> { in.skipBytes(8); i++; }
                case 7, 8, 16 -> in.skipBytes(2);
                case 15 -> in.skipBytes(3);
                default -> in.skipBytes(4);
            }
        in.skipBytes(6);
        in.skipBytes(2 * in.readUnsignedShort());
        found.add("class - -");
        for (String kind : List.of("field", "method"))
            for (int count = in.readUnsignedShort(); count > 0; count--) {
                boolean isNative = (in.readUnsignedShort() & 0x100) != 0;
                String member = texts[in.readUnsignedShort()], descriptor = texts[in.readUnsignedShort()];
                found.add(kind + " " + (kind.equals("field") ? "-" : descriptor) + " " + member);
                if (isNative) found.add("native - " + member);
                for (int attributes = in.readUnsignedShort(); attributes > 0; attributes--) {
                    in.skipBytes(2);
                    in.skipBytes(in.readInt());
                }
            }
        return found;
    }

    public static void main(String[] rows) throws IOException {
        for (String row : rows) {
            String[] words = row.split(" ");
            if (!classes.containsKey(words[1])) classes.put(words[1], members(words[1]));
            for (int i = 3; i < words.length; i++)
                if (!classes.get(words[1]).contains(words[0] + " " + words[2] + " " + words[i])) System.out.println(words[1] + " lacks " + words[i]);
        }
        System.out.println("checked " + rows.length);
    }
}
