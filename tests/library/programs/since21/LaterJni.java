// JNI's functions after version 10.
public class LaterJni {
    static native boolean isVirtual(Object thread);
    static native long utfLength(String text);

    public static void main(String[] args) {
        System.loadLibrary("later_jni");
        System.out.println(isVirtual(Thread.currentThread()) + " " + isVirtual(Thread.ofVirtual().unstarted(() -> {})) + " " + isVirtual(null));
        System.out.println(utfLength("a\u00e9\u20ac"));
    }
}
