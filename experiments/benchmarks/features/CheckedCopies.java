/** System.arraycopy into an array of a narrower type, which must check every element. */
public class CheckedCopies {
    public static void main(String[] args) {
        Object[] strings = new Object[10_000], numbers = new Object[10_000];
        for (int i = 0; i < strings.length; i++) {
            strings[i] = Integer.toString(i);
            numbers[i] = i % 3 == 0 ? (Object) (long) i : (Object) i;
        }
        String[] alike = new String[strings.length];
        Number[] mixed = new Number[numbers.length];
        for (int i = 0; i < 30_000; i++) {
            System.arraycopy(strings, i % 16, alike, 0, alike.length - 16);
            System.arraycopy(numbers, i % 16, mixed, 0, mixed.length - 16);
        }
        System.out.println(alike[100] + " " + mixed[100]);
    }
}
