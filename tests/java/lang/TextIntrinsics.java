// The intrinsics for strings, builders and encoders, at each length round a vector's, with an odd character at each
// place. The expected output is what the library's own Java code gives.
import static java.nio.charset.StandardCharsets.*;

import java.nio.*;
import java.nio.charset.Charset;
import java.util.*;

public class TextIntrinsics {
    static final Digests digests = new Digests();
    static final Random random = new Random(1);
    static final char[] ODD = {'#', '\u0080', '\u00ff', '\u0100', '\u6161', '\uffff'};

    static char[] letters(int length) {
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = (char) ('a' + random.nextInt(3));
        return chars;
    }

    static void compare(String a, String b) {
        digests.note("compare", () -> Digests.all(a.equals(b), a.compareTo(b), b.compareTo(a), a.startsWith(b), a.hashCode(),
            new StringBuilder(a).compareTo(new StringBuilder(b))));
    }

    static void search(String text, String wanted, int from) {
        digests.note("search", () -> Digests.all(text.indexOf(wanted), text.indexOf(wanted, from), new StringBuilder(text).indexOf(wanted, from),
            text.indexOf(wanted.charAt(0), from), text.indexOf(wanted.charAt(0) + 0x10000), text.indexOf(-1)));
    }

    static void encode(Charset charset, char[] chars, int room) {
        digests.note("encode", () -> {
            byte[] bytes = new byte[room + 2];
            ByteBuffer out = ByteBuffer.wrap(bytes, 1, room);
            return Digests.all(charset.newEncoder().encode(CharBuffer.wrap(chars), out, true), out.position(), bytes, new String(chars).getBytes(charset));
        });
        digests.note("decode", () -> {
            byte[] bytes = new String(chars).getBytes(UTF_8);
            CharBuffer out = CharBuffer.allocate(room);
            return Digests.all(charset.newDecoder().decode(ByteBuffer.wrap(bytes), out, true), out.position(), out.array(), new String(bytes, charset));
        });
    }

    static void convert(char[] chars, int start, int count) {
        digests.note("convert", () -> Digests.all(new String(chars, start, count), new String(chars).substring(start, start + count).toCharArray()));
        digests.note("getChars", () -> {
            char[] out = new char[chars.length + 1];
            new String(chars).getChars(start, start + count, out, start + 1);
            return out;
        });
        for (String before : List.of("x", "\u4e16"))
            digests.note("append", () -> new StringBuilder(200).append(before).append(chars, start, count).append(chars).append("tail"));
    }

    static void numbers() {
        for (long power = 1, i = 0; i < 64; i++, power *= 10)
            for (long n : new long[] {power, power - 1, -power, 1 - power, 1L << i, (1L << i) - 1})
                digests.note("numbers", () -> Digests.all(new StringBuilder(30).append(n).append((int) n).append(n), "\u4e16" + n + (int) n, n + "," + (int) n));
    }

    public static void main(String[] args) {
        for (int length = 0; length < 140; length += length < 35 ? 1 : 15) {
            char[] plain = letters(length);
            String text = new String(plain);
            convert(plain, 0, length);
            for (int at = 0; at < length; at++) {
                char[] chars = plain.clone();
                chars[at] = ODD[random.nextInt(ODD.length)];
                String odd = new String(chars), piece = odd.substring(random.nextInt(at + 1), at + 1);
                compare(text, odd);
                compare(odd + "\u4e16", text + "\u4e16");
                compare(odd, odd.substring(0, at) + chars[at]);
                for (String haystack : List.of(odd, odd + "\u4e16", text)) {
                    search(haystack, piece, random.nextInt(length + 4) - 2);
                    search(haystack, text.substring(at), at);
                }
                encode(List.of(UTF_8, ISO_8859_1, US_ASCII).get(at % 3), chars, random.nextInt(2 * length));
                convert(chars, random.nextInt(at + 2) - 1, random.nextInt(length + 1) - 1);
            }
        }
        convert(null, 0, 0);
        convert(new char[] {'\u4e16'}, 1, Integer.MAX_VALUE);
        convert(new char[] {'\u4e16'}, Integer.MIN_VALUE, 1);
        search("a".repeat(9000) + "ba" + "a".repeat(400), "a".repeat(300) + "ba", 5); // too many false matches
        numbers();
        digests.print();
    }
}
