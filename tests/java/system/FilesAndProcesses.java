// Files, channels, memory mapping, zip archives, serialization and a child process.
import java.io.*;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import java.util.stream.Stream;
import java.util.zip.*;

public class FilesAndProcesses {
    static class Item implements Serializable { String name; transient int cached = 9; Item peer; double[] values = {1.5, -0.0}; }
    record Pair(int number, List<String> words) implements Serializable { }

    public static void main(String[] args) throws Exception {
        Path dir = Files.createTempDirectory("files");
        try {
            Path text = Files.createDirectories(dir.resolve("a/b")).resolve("text.txt");
            Files.write(text, List.of("plain", "gr\u00fc\u00df \u4e16\u754c \ud83d\ude00"));
            System.out.println(Files.size(text) + " " + Files.readAllLines(text).get(1).codePoints().boxed().toList());
            try { Files.readString(dir.resolve("absent")); } catch (IOException e) { System.out.println(e.getClass().getName()); }
            try { new FileInputStream(dir.toFile()).close(); } catch (IOException e) { System.out.println(e.getClass().getName()); }
            Path data = dir.resolve("data.bin");
            try (RandomAccessFile file = new RandomAccessFile(data.toFile(), "rw"); FileChannel channel = file.getChannel()) {
                file.setLength(8192);
                MappedByteBuffer map = channel.map(FileChannel.MapMode.READ_WRITE, 0, 8192);
                map.order(ByteOrder.BIG_ENDIAN).position(1).asLongBuffer().put(new long[] {0x0102030405060708L, -2});
                map.force();
                file.seek(1);
                System.out.println(Long.toHexString(file.readLong()) + " " + file.readLong() + " " + channel.position());
            }
            Path zip = dir.resolve("all.zip");
            try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
                for (Path p : List.of(text, data)) { out.putNextEntry(new ZipEntry(dir.relativize(p).toString())); Files.copy(p, out); }
            }
            try (ZipFile in = new ZipFile(zip.toFile())) {
                for (ZipEntry e : Collections.list(in.entries())) System.out.println(e + " " + e.getCrc() + " " + Arrays.hashCode(in.getInputStream(e).readAllBytes()));
            }
            Item item = new Item(); item.name = "self"; item.peer = item;
            File saved = dir.resolve("saved").toFile();
            try (ObjectOutputStream out = new ObjectOutputStream(new FileOutputStream(saved))) { out.writeObject(item); out.writeObject(new Pair(3, List.of("x", "y"))); }
            try (ObjectInputStream in = new ObjectInputStream(new FileInputStream(saved))) {
                Item copy = (Item) in.readObject();
                System.out.println(copy.name + copy.cached + (copy.peer == copy) + Arrays.toString(copy.values) + in.readObject() + ObjectStreamClass.lookup(Item.class).getSerialVersionUID());
            }
            Process echo = new ProcessBuilder("/bin/echo", "two  spaces", "end").start();
            System.out.println(new String(echo.getInputStream().readAllBytes()).trim() + " " + echo.waitFor());
        } finally {
            try (Stream<Path> all = Files.walk(dir)) { for (Path p : all.sorted(Comparator.reverseOrder()).toList()) { Files.delete(p); System.out.println("removed /" + dir.relativize(p)); } }
        }
    }
}
