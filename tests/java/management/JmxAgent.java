// A com.sun.management property starts the JMX agent before main. Naming a class keeps it off the network.
// flags: -Dcom.sun.management.agent.class=JmxAgent:hello -Dcom.sun.management.other=1
public class JmxAgent {
    public static void premain(String argument) {
        System.out.println("premain " + argument);
    }

    public static void main(String[] args) {
        System.out.println("module " + ModuleLayer.boot().findModule("jdk.management.agent").isPresent());
        System.out.println("property " + System.getProperty("com.sun.management.other"));
    }
}
