// VM.stringtable counts interned strings while they are held, and not once a collection has found them dead.
import java.lang.management.ManagementFactory;
import javax.management.ObjectName;

public class StringTable {
    static int entries() throws Exception {
        System.gc();
        Object text = ManagementFactory.getPlatformMBeanServer()
            .invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "vmStringtable", null, null);
        return Integer.parseInt(((String) text).replaceAll("(?s).*Number of entries *: *(\\d+).*", "$1"));
    }

    static String[] held = new String[50_000];

    public static void main(String[] args) throws Exception {
        entries();
        int before = entries();
        for (int i = 0; i < held.length; i++) held[i] = Integer.toString(1_000_000 + i).intern();
        System.out.println("thousands more while held: " + Math.round((entries() - before) / 1000.0));
        held = null;
        System.out.println("and after: " + Math.round((entries() - before) / 1000.0));
    }
}
