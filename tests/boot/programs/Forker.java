import java.lang.management.ManagementFactory;
import java.util.*;

/** Starts the command in its other arguments, as a harness would. JAVA stands for this JDK's launcher, and FLAGS for this VM's. */
public class Forker {
    public static void main(String[] args) throws Exception {
        List<String> command = new ArrayList<>();
        for (String word : List.of(args).subList(1, args.length)) {
            if (word.equals("FLAGS")) command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
            else command.add(word.equals("JAVA") ? System.getProperty("java.home") + "/bin/java" : word);
        }
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        if (args[0].equals("cleared")) builder.environment().clear();
        System.exit(builder.start().waitFor());
    }
}
