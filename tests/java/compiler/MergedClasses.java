// Where paths with objects of one exact class meet, the class is still known, also if it is Object itself.
public class MergedClasses {
    static int turn;

    static String plain() {
        Object first = new Object(), second = new Object();
        Object either = turn++ % 4 != 0 ? first : second;
        return either.equals(either) + " " + either.getClass().getName() + " " + (either instanceof String);
    }

    static String mixed() {
        Object either = turn++ % 4 != 0 ? new Object() : new int[1];
        return either.equals(either) + " " + (either.getClass() == Object.class ^ either instanceof int[]);
    }

    public static void main(String[] args) {
        System.out.println(Hot.repeat(MergedClasses::plain));
        System.out.println(Hot.repeat(MergedClasses::mixed));
    }
}
