/** Uses a class in three ways, each of which takes it further. */
public class Classes {
    public static void main(String[] args) {
        int sides = Square.SIDES; // a constant
        Square[] squares = new Square[1]; // an array
        squares[0] = new Square(); // an instance
    }
}

class Shape {
    static int count = 0;
}

class Square extends Shape {
    static final int SIDES = 4;
    static long born = System.nanoTime();
}
