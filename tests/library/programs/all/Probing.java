// Tries a class that may be too new for this JDK, as libraries do, and goes on without it.
public class Probing {
    public static void main(String[] args) throws Exception {
        try {
            Class.forName(args[0]);
        } catch (UnsupportedClassVersionError e) {
            System.out.println(e.getMessage());
        }
    }
}
