import com.sun.management.*;
import java.lang.management.ManagementFactory;

/** Takes its arguments in turn: NAME prints a flag, NAME=VALUE sets and prints it, gc collects, and fill fills the heap. */
public class Flags {
    static long[] large = new long[300_000];

    public static void main(String[] args) {
        var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String argument : args) {
            String[] parts = argument.split("=", 2);
            try {
                switch (argument) {
                case "gc" -> System.gc();
                case "fill" -> {
                    try {
                        for (Object[] chain = null;;) chain = new Object[] {chain, new byte[4000]};
                    } catch (OutOfMemoryError e) {
                        large = null;
                    }
                }
                case "manageable" -> bean.getDiagnosticOptions().forEach(option -> {
                    bean.setVMOption(option.getName(), option.getValue());
                    System.out.println(option.getName());
                });
                default -> {
                    if (parts.length == 2) bean.setVMOption(parts[0], parts[1]);
                    VMOption option = bean.getVMOption(parts[0]);
                    System.out.println(option.getValue() + " " + option.getOrigin());
                }
                }
            } catch (IllegalArgumentException e) {
                System.out.println("refused: " + e.getMessage());
            }
        }
    }
}
