// A metaspace limit that is enough on HotSpot is enough here, with the library's classes and a program's own.
// flags: -XX:MaxMetaspaceSize=4m
import java.util.*;
import java.util.stream.*;

public class TightMetaspace {
    public static class Payload {
        static int a, b;
        int one() { return a; } int two() { return b; }
    }

    public static void main(String[] args) {
        byte[] code = ClassFiles.read("TightMetaspace$Payload");
        List<Class<?>> kept = Stream.generate(() -> new OneShotLoader().define(code)).limit(500).collect(Collectors.toList());
        System.out.printf(Locale.ROOT, "%d classes, on %s%n", kept.size(), java.time.LocalDate.of(2001, 2, 3).getDayOfWeek());
    }
}
