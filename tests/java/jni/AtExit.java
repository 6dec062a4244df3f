// After System.exit, a library's exit handler finds the VM gone, and so does not call into it.
// native: at_exit.c
public class AtExit {
    public static void main(String[] args) {
        System.loadLibrary("at_exit");
        System.exit(7);
    }
}
