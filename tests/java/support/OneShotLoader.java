// A loader that is made to define a class and be dropped with it.
class OneShotLoader extends ClassLoader {
    Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
}
