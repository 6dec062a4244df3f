// The object that generated programs make, link, lock and change.
class Cell implements Cloneable {
    final int fixed;
    int i, i2; long j; float f; double d; byte b; short s; char c; boolean z;
    volatile int volatileInt; volatile long volatileLong;
    Cell next;
    Object any = "any";

    Cell(int i, Cell next) { this.i = i; this.next = next; fixed = i * 3; }

    int peek() { return i; }
    int bump() { return ++i2; }
    int add(int amount) { return i += amount; }
    synchronized int lockedBump() { return i++; }
    Cell copy() throws CloneNotSupportedException { return (Cell) clone(); }
    Cell keptIn(Object[] holder) { holder[0] = this; return this; }
    @Override public int hashCode() { return i; }
}

class Odd extends Cell {
    Odd(int i, Cell next) { super(i, next); j = ~i; }

    @Override int peek() { return -i2; }
}
