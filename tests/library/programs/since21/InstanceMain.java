// An instance main method, in a class without a name: a preview feature in 21.
sealed interface Shape {}
record Circle(int radius) implements Shape {}
record Square(int side) implements Shape {}

void main() {
    for (Shape shape : java.util.List.of(new Circle(2), new Square(3)))
        System.out.println(switch (shape) {
            case Circle(int radius) when radius > 1 -> "large " + shape;
            case Circle _ -> "small circle";
            case Square(int side) -> "area " + side * side;
        });
}
