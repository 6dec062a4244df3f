/* Base64 (RFC 4648): three bytes are four digits of six bits. With AVX2, eight such groups go at once (Mula and Lemire,
 * "Faster Base64 Encoding and Decoding Using AVX2 Instructions"). */
#include "vm/intrinsics/cryptography.h"

#include "vm/intrinsics/processor.h"

#include <immintrin.h>
#include <sys/param.h>

enum { VECTOR_DIGITS = 32, VECTOR_DATA_BYTES = 24 };

typedef int8_t digits __attribute__((vector_size(VECTOR_DIGITS), aligned(1)));

#define COMMON_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
static const char alphabets[2][65] = {COMMON_DIGITS "+/", COMMON_DIGITS "-_"}; /* by whether it is for URLs */

#define FOUR(f, n) f(n), f((n) + 1), f((n) + 2), f((n) + 3)
#define SIXTEEN(f, n) FOUR(f, n), FOUR(f, (n) + 4), FOUR(f, (n) + 8), FOUR(f, (n) + 12)
#define SIXTY_FOUR(f, n) SIXTEEN(f, n), SIXTEEN(f, (n) + 16), SIXTEEN(f, (n) + 32), SIXTEEN(f, (n) + 48)
#define EACH_BYTE(f) SIXTY_FOUR(f, 0), SIXTY_FOUR(f, 64), SIXTY_FOUR(f, 128), SIXTY_FOUR(f, 192)
#define VALUE(c, plus, slash)                    \
    ((c) >= 'A' && (c) <= 'Z'   ? (c) - 'A'      \
     : (c) >= 'a' && (c) <= 'z' ? (c) - 'a' + 26 \
     : (c) >= '0' && (c) <= '9' ? (c) - '0' + 52 \
     : (c) == (plus)            ? 62             \
     : (c) == (slash)           ? 63             \
                                : -1)
#define PLAIN_VALUE(c) (int8_t) VALUE(c, '+', '/')
#define URL_VALUE(c) (int8_t) VALUE(c, '-', '_')
static const int8_t digit_values[2][256] = {{EACH_BYTE(PLAIN_VALUE)}, {EACH_BYTE(URL_VALUE)}}; /* -1 for no digit */

struct cursor {
    const uint8_t *in, *in_end;
    uint8_t *out, *out_end;
};

static WITH_AVX2 void encode_vectors(struct cursor *cursor, const uint8_t *end, const char *alphabet) {
    /* Each half takes twelve bytes. The second is loaded from four bytes earlier, so as not to read past them. */
    const __m256i spreading = _mm256_setr_epi8(1, 0, 2, 1, 4, 3, 5, 4, 7, 6, 8, 7, 10, 9, 11, 10, 5, 4, 6, 5, 8, 7, 9,
                                               8, 11, 10, 12, 11, 14, 13, 15, 14);
    const char number = '0' - 52; /* What to add to a value: see `kinds`. */
    const __m256i offsets = _mm256_broadcastsi128_si256(
        _mm_setr_epi8('A', 'a' - 26, number, number, number, number, number, number, number, number, number, number,
                      (char)(alphabet[62] - 62), (char)(alphabet[63] - 63), 0, 0));
    const uint8_t *in = cursor->in;
    uint8_t *out = cursor->out;
    for (; end - in >= VECTOR_DATA_BYTES; in += VECTOR_DATA_BYTES, out += VECTOR_DIGITS) {
        __m256i groups = _mm256_shuffle_epi8(_mm256_set_m128i(vector_at(in + 8), vector_at(in)), spreading);
        /* A multiplication shifts each half of a group by its own distance. */
        __m256i values = _mm256_mulhi_epu16(groups & _mm256_set1_epi32(0x0fc0fc00), _mm256_set1_epi32(0x04000040)) |
                         _mm256_mullo_epi16(groups & _mm256_set1_epi32(0x003f03f0), _mm256_set1_epi32(0x01000010));
        /* 0 for a capital, 1 for a small letter, and 2 to 13 for the values from 52. */
        digits kinds = (digits)_mm256_subs_epu8(values, _mm256_set1_epi8(51)) - ((digits)values > 25);
        _mm256_storeu_si256((void *)out, _mm256_add_epi8(values, _mm256_shuffle_epi8(offsets, (__m256i)kinds)));
    }
    cursor->in = in;
    cursor->out = out;
}

/* Writes the first `count` digits of a group. */
ALWAYS_INLINE void put_digits(struct cursor *cursor, uint32_t group, int count, const char *alphabet) {
    for (int i = 0; i < count; i++)
        *cursor->out++ = alphabet[group >> (18 - 6 * i) & 63];
}

ALWAYS_INLINE void encode_groups(struct cursor *cursor, const uint8_t *end, const char *alphabet) {
    if (end - cursor->in >= VECTOR_DATA_BYTES && processor.has_avx2) {
        struct cursor copy = *cursor; /* so that the cursor itself can stay in registers */
        encode_vectors(&copy, end, alphabet);
        *cursor = copy;
    }
    for (; cursor->in < end; cursor->in += 3)
        put_digits(cursor, cursor->in[0] << 16 | cursor->in[1] << 8 | cursor->in[2], 4, alphabet);
}

ALWAYS_INLINE bool cursor_of(struct intrinsic_call call, struct cursor *cursor) {
    struct object *out = OBJECT_ARGUMENT(4);
    int32_t count = count_up_to(call, 3);
    const uint8_t *in = byte_run(call, 1, count);
    if (ARGUMENT(0).ref == 0 || in == NULL || out == NULL || out == OBJECT_ARGUMENT(1))
        return false;
    *cursor = (struct cursor){in, in + count, bytes_of(out), bytes_of(out) + array_length(out)};
    return true;
}

LONG_BODY(base64_encode) {
    struct cursor cursor;
    if (!cursor_of(call, &cursor) || known.base64_encoder_is_url_offset == 0 || known.base64_encoder_pads_offset == 0 ||
        known.base64_encoder_line_length_offset == 0)
        return DECLINED;
    const struct object *encoder = OBJECT_ARGUMENT(0);
    const char *alphabet = alphabets[FIELD_AT(bool, encoder, known.base64_encoder_is_url_offset)];
    bool pads = FIELD_AT(bool, encoder, known.base64_encoder_pads_offset);
    int32_t line_length = FIELD_AT(int32_t, encoder, known.base64_encoder_line_length_offset);
    size_t size_bytes = cursor.in_end - cursor.in, rest = size_bytes % 3, line_bytes = size_bytes + 3;
    size_t needed_bytes = size_bytes / 3 * 4 + (rest == 0 ? 0 : pads ? 4 : rest + 1);
    struct object *newline = NULL;
    if (line_length > 0 && size_bytes != 0) {
        newline = array_in_field(encoder, known.base64_encoder_newline_offset, TYPE_BYTE, 0);
        if (newline == NULL || line_length % 4 != 0)
            return DECLINED;
        line_bytes = (size_t)line_length / 4 * 3;
        needed_bytes += (size_bytes - 1) / line_bytes * array_length(newline);
    }
    if (needed_bytes > (size_t)(cursor.out_end - cursor.out))
        return DECLINED;
    while (newline != NULL && (size_t)(cursor.in_end - cursor.in) > line_bytes) {
        encode_groups(&cursor, cursor.in + line_bytes, alphabet);
        bytes_move(cursor.out, bytes_of(newline), array_length(newline));
        cursor.out += array_length(newline);
    }
    encode_groups(&cursor, cursor.in_end - rest, alphabet);
    if (rest != 0) {
        put_digits(&cursor, cursor.in[0] << 16 | (rest == 2 ? cursor.in[1] << 8 : 0), (int)rest + 1, alphabet);
        if (pads)
            cursor.out[0] = cursor.out[2 - rest] = '=';
    }
    return give_i(needed_bytes);
}

/* Stops before a vector that holds anything but digits. */
static WITH_AVX2 void decode_vectors(struct cursor *cursor, const char *alphabet) {
    const __m256i gathering =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1));
    const int8_t plus = (int8_t)alphabet[62], slash = (int8_t)alphabet[63];
    const uint8_t *in = cursor->in;
    uint8_t *out = cursor->out;
    for (size_t count = MIN((cursor->in_end - in) / VECTOR_DIGITS, (cursor->out_end - out) / VECTOR_DATA_BYTES);
         count != 0; count--, in += VECTOR_DIGITS, out += VECTOR_DATA_BYTES) {
        digits text = *(const digits *)in;
#define OFFSET_IF(is_in_range, offset) ((is_in_range) & (int8_t)(offset))
        digits offsets = OFFSET_IF((text > '@') & (text < '['), -'A') |
                         OFFSET_IF((text > '`') & (text < '{'), 26 - 'a') |
                         OFFSET_IF((text > '/') & (text < ':'), 52 - '0') | OFFSET_IF(text == plus, 62 - plus) |
                         OFFSET_IF(text == slash, 63 - slash);
        if (_mm256_movemask_epi8((__m256i)(offsets == 0)) != 0)
            break;
        __m256i pairs = _mm256_maddubs_epi16((__m256i)(text + offsets), _mm256_set1_epi16(1 << 8 | 1 << 6));
        __m256i groups = _mm256_shuffle_epi8(_mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 1 << 12)), gathering);
        groups = _mm256_permutevar8x32_epi32(groups, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 3, 7));
        _mm_storeu_si128((void *)out, _mm256_castsi256_si128(groups));
        _mm_storel_epi64((void *)(out + VECTOR_BYTES), _mm256_extracti128_si256(groups, 1));
    }
    cursor->in = in;
    cursor->out = out;
}

/* Writes the first `count` bytes of a group; false if they do not fit. */
ALWAYS_INLINE bool put_bytes(struct cursor *cursor, uint32_t group, int count) {
    if (cursor->out_end - cursor->out < count)
        return false;
    for (int i = 0; i < count; i++)
        *cursor->out++ = (uint8_t)(group >> (16 - 8 * i));
    return true;
}

/* Stops before a group that holds anything but digits. */
ALWAYS_INLINE void decode_groups(struct cursor *cursor, bool is_url) {
    if (cursor->in_end - cursor->in >= VECTOR_DIGITS && processor.has_avx2) {
        struct cursor copy = *cursor;
        decode_vectors(&copy, alphabets[is_url]);
        *cursor = copy;
    }
    for (const int8_t *values = digit_values[is_url]; cursor->in_end - cursor->in >= 4; cursor->in += 4) {
        const uint8_t *in = cursor->in;
        uint32_t group = (uint32_t)values[in[0]] << 18 | (uint32_t)values[in[1]] << 12 | (uint32_t)values[in[2]] << 6 |
                         (uint32_t)values[in[3]];
        if (group > INT32_MAX || !put_bytes(cursor, group, 3))
            break;
    }
}

/* It takes well-formed text, with line breaks between groups for MIME. For anything else the real method writes the
 * same bytes again, and goes on from there. */
LONG_BODY(base64_decode) {
    struct cursor cursor;
    if (!cursor_of(call, &cursor) || known.base64_decoder_is_url_offset == 0 ||
        known.base64_decoder_is_mime_offset == 0)
        return DECLINED;
    bool is_url = FIELD_AT(bool, OBJECT_ARGUMENT(0), known.base64_decoder_is_url_offset);
    bool is_mime = FIELD_AT(bool, OBJECT_ARGUMENT(0), known.base64_decoder_is_mime_offset);
    const int8_t *values = digit_values[is_url];
    while (is_mime && cursor.in < cursor.in_end && values[cursor.in_end[-1]] < 0 && cursor.in_end[-1] != '=')
        cursor.in_end--;
    for (const uint8_t *stop = NULL; stop != cursor.in;) {
        decode_groups(&cursor, is_url);
        for (stop = cursor.in; is_mime && cursor.in < cursor.in_end && values[*cursor.in] < 0 && *cursor.in != '=';)
            cursor.in++;
    }
    ptrdiff_t count = cursor.in_end - cursor.in;
    if (count == 4 && cursor.in[3] == '=')
        count = cursor.in[2] == '=' ? 2 : 3;
    if (count == 1 || count > 3)
        return DECLINED;
    uint32_t group = 0;
    for (int i = 0; i < count; i++)
        group |= (uint32_t)values[cursor.in[i]] << (18 - 6 * i);
    if (count != 0 && (group > INT32_MAX || !put_bytes(&cursor, group, (int)count - 1)))
        return DECLINED;
    return give_i(cursor.out - bytes_of(OBJECT_ARGUMENT(4)));
}
