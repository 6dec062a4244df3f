// The intrinsics for digests, ciphers and Base64: published vectors, and then each length round a block's and a slice's,
// in pieces, in place and with wrong input. The expected output is what the library's own Java code gives.
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.spec.AlgorithmParameterSpec;
import java.util.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

public class CryptoIntrinsics {
    static final Digests digests = new Digests();
    static final Random random = new Random(1);
    static final HexFormat HEX = HexFormat.of();

    static byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    static Cipher cipher(String name, int mode, byte[] key, byte[] vector) throws Exception {
        AlgorithmParameterSpec start = name.contains("ECB") ? null : name.contains("GCM") ? new GCMParameterSpec(128, vector, 0, 12)
            : name.equals("ChaCha20") ? new ChaCha20ParameterSpec(Arrays.copyOf(vector, 12), vector[15])
            : new IvParameterSpec(vector, 0, name.startsWith("Cha") ? 12 : name.startsWith("DES") ? 8 : 16);
        Cipher cipher = Cipher.getInstance(name);
        cipher.init(mode, new SecretKeySpec(key, name.split("[/-]")[0]), start);
        return cipher;
    }

    static void published() throws Exception {
        for (String name : List.of("SHA-1", "SHA-224", "SHA-256")) // FIPS 180
            System.out.println(HEX.formatHex(MessageDigest.getInstance(name).digest("abc".getBytes())));
        byte[] key = HEX.parseHex("000102030405060708090a0b0c0d0e0f"), zeros = new byte[16];
        System.out.println(HEX.formatHex(cipher("AES/ECB/NoPadding", Cipher.ENCRYPT_MODE, key, null) // FIPS 197
            .doFinal(HEX.parseHex("00112233445566778899aabbccddeeff"))));
        System.out.println(HEX.formatHex(cipher("AES/GCM/NoPadding", Cipher.ENCRYPT_MODE, zeros, zeros).doFinal(zeros))); // GCM's second case
    }

    static void digests(byte[] data, int split) {
        for (String name : List.of("SHA-1", "SHA-224", "SHA-256"))
            digests.note(name, () -> {
                MessageDigest digest = MessageDigest.getInstance(name);
                digest.update(data, 0, split);
                MessageDigest copy = (MessageDigest) digest.clone();
                digest.update(data, split, data.length - split);
                return Digests.all(digest.digest(), copy.digest(), digest.digest(data));
            });
    }

    static void roundTrip(String name, int keyBytes, byte[] data, int split) {
        byte[] key = bytes(keyBytes), vector = bytes(16);
        if (split % 2 == 0) Arrays.fill(vector, split % 8, 15, (byte) -1); // The counter will carry.
        digests.note(name, () -> {
            Cipher forth = cipher(name, Cipher.ENCRYPT_MODE, key, vector);
            byte[] secret = new byte[data.length + 40];
            int size = forth.update(data, 0, split, secret, 3);
            size += forth.doFinal(data, split, data.length - split, secret, 3 + size);
            byte[] inPlace = secret.clone();
            int place = split % (name.startsWith("Cha") ? 2 : 3) * 3; // The library's ChaCha20 cannot write ahead of its input.
            int restored = cipher(name, Cipher.DECRYPT_MODE, key, vector).doFinal(inPlace, 3, size, inPlace, place);
            if (!Arrays.equals(data, 0, data.length, inPlace, place, place + restored)) throw new AssertionError(name + " " + data.length);
            return secret;
        });
    }

    static void ciphers(byte[] data, int split) {
        for (String mode : List.of("ECB/PKCS5Padding", "CBC/PKCS5Padding", "CTR/NoPadding", "GCM/NoPadding", "OFB/NoPadding"))
            roundTrip("AES/" + mode, 16 + 8 * random.nextInt(3), data, split);
        roundTrip("ChaCha20", 32, data, split);
        roundTrip("ChaCha20-Poly1305", 32, data, split);
        if (data.length % 16 == 3) roundTrip("DES/CBC/PKCS5Padding", 8, data, split);
    }

    static void base64(byte[] data) {
        List<Base64.Encoder> encoders = List.of(Base64.getEncoder(), Base64.getUrlEncoder().withoutPadding(), Base64.getMimeEncoder(),
            Base64.getMimeEncoder(data.length % 50, new byte[] {'\n'}));
        for (Base64.Encoder encoder : encoders) {
            byte[] text = encoder.encode(data), spoilt = Arrays.copyOf(text, text.length + 1);
            spoilt[text.length] = (byte) "=A\n".charAt(random.nextInt(3));
            spoilt[random.nextInt(spoilt.length)] = (byte) "=\n@[`{:,.\u00c1A".charAt(random.nextInt(11));
            digests.note("encode", () -> Digests.all(text, encoder.encode(ByteBuffer.wrap(data, data.length / 2, data.length / 3)).array()));
            digests.note("encode", () -> encoder.encode(data, new byte[text.length - 1]));
            for (Base64.Decoder decoder : List.of(Base64.getDecoder(), Base64.getUrlDecoder(), Base64.getMimeDecoder()))
                for (byte[] input : List.of(text, spoilt)) {
                    byte[] out = new byte[data.length + 8];
                    digests.note("decode", () -> decoder.decode(input));
                    digests.note("decode", () -> decoder.decode(input, out));
                    digests.note("decode", () -> out);
                }
        }
    }

    public static void main(String[] args) throws Exception {
        published();
        for (int length = 0; length < 1200; length += length < 70 ? 1 : 47) {
            byte[] data = bytes(length);
            if (length % 5 == 0) Arrays.fill(data, (byte) -1);
            digests(data, random.nextInt(length + 1));
            ciphers(data, random.nextInt(length + 1));
            base64(data);
        }
        ciphers(bytes(2 * 65536 + 19), 6);
        digests.print();
    }
}
