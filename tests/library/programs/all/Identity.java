// What the VM and the class library say about their release.
public class Identity {
    public static void main(String[] args) throws Exception {
        for (String key : new String[] {"java.specification.version", "java.vm.specification.version", "java.class.version"})
            System.out.println(System.getProperty(key));
        Runnable lambda = () -> {};
        System.out.println(lambda.getClass().getName().replaceAll("\\$\\d+", "\\$N").replaceAll("0x.*", ""));
        System.out.println(Thread.currentThread().getId() + " " + (new Thread().getId() > Thread.currentThread().getId()));
    }
}
