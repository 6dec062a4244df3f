// Regular expressions, big numbers, streams, formatting, dates, digests and non-ASCII text.
import java.math.*;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.text.Normalizer;
import java.time.*;
import java.util.*;
import java.util.regex.*;
import java.util.stream.*;

public class TextAndNumbers {
    static String escaped(String s) { return s.chars().mapToObj(c -> c < 127 ? "" + (char) c : String.format("<%04x>", c)).collect(Collectors.joining()); }

    public static void main(String[] args) throws Exception {
        Matcher m = Pattern.compile("(?<word>\\p{L}+)=(\\d+)(?!%)").matcher("a=1, \u00e9t\u00e9=22, c=3%, \u4e16=444");
        while (m.find()) System.out.println(escaped(m.group("word")) + " " + m.group(2) + " " + m.start());
        BigInteger factorial = IntStream.rangeClosed(1, 500).mapToObj(BigInteger::valueOf).reduce(BigInteger.ONE, BigInteger::multiply);
        System.out.println(factorial.bitLength() + " " + factorial.toString().hashCode() + " " + BigInteger.TWO.modPow(factorial, BigInteger.TEN.pow(30).add(BigInteger.valueOf(57))));
        System.out.println(new BigDecimal(2).sqrt(new MathContext(50)) + " " + new BigDecimal(0.1) + " " + new BigDecimal("2.665").setScale(2, RoundingMode.HALF_EVEN));
        Map<Integer, Long> squares = IntStream.range(0, 20000).boxed().parallel().collect(Collectors.groupingBy(i -> i % 5, TreeMap::new, Collectors.summingLong(i -> (long) i * i)));
        System.out.println(squares);
        System.out.println(new Random(42).doubles(1000).sorted().skip(500).findFirst().getAsDouble() + " " + StrictMath.sin(1e10) + " " + StrictMath.log(7) + " " + Math.sqrt(2));
        System.out.println(String.format(Locale.ROOT, "%,d|%10.3e|%-6s|%08x|%a|%b", Long.MIN_VALUE, Math.PI, "ab", -2, 0.75, null));
        System.out.println(ZonedDateTime.of(2021, 3, 28, 0, 30, 0, 0, ZoneId.of("Europe/London")).plusHours(1) + " " + Duration.ofSeconds(100000));
        String text = "Stra\u00dfe \u0130\u01c5 \ud835\udd38 \u0000\ud800";
        System.out.println(escaped(text.toUpperCase(Locale.ROOT)) + " " + escaped(new StringBuilder(text).reverse().toString()));
        System.out.println(escaped(Normalizer.normalize("\u00c5\ufb01", Normalizer.Form.NFKD)) + " " + HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8)));
        System.out.println((new String(text.toCharArray()).intern() == text) + " " + "\u00ff\u0080".equals(new String(new char[] {0xff, 0x80})));
        System.out.println(Base64.getEncoder().encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_16))));
    }
}
