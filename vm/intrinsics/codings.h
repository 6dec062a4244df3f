/* Intrinsics that convert between char[], the two forms of a string's bytes, and the simplest encodings. */
#ifndef VM_INTRINSICS_CODINGS_H
#define VM_INTRINSICS_CODINGS_H

#include "vm/intrinsics/strings.h"

/* StringUTF16 keeps characters in a byte[]. */
enum char_holder { IN_CHARS, IN_BYTES };

/* The run of UTF-16 characters that the argument and the index after it name; NULL if it is out of bounds. */
ALWAYS_INLINE uint16_t *wide_run(struct intrinsic_call call, unsigned position, enum char_holder holder,
                                 int32_t count) {
    struct object *array = OBJECT_ARGUMENT(position);
    int32_t start = ARGUMENT(position + 1).i;
    if (!text_has_range(array, holder == IN_BYTES, start, count))
        return NULL;
    return (holder == IN_BYTES ? (uint16_t *)bytes_of(array) : chars_of(array)) + start;
}

ALWAYS_INLINE uint8_t *byte_run(struct intrinsic_call call, unsigned position, int32_t count) {
    struct object *array = OBJECT_ARGUMENT(position);
    int32_t start = ARGUMENT(position + 1).i;
    return array_has_range(array, start, count) ? bytes_of(array) + start : NULL;
}

/* This and the next are for the methods that take (from, from_index, to, to_index, count). */
ALWAYS_INLINE struct intrinsic_result widen_run(struct intrinsic_call call, enum char_holder holder) {
    int32_t count = ARGUMENT(4).i;
    const uint8_t *from = byte_run(call, 0, count);
    uint16_t *to = wide_run(call, 2, holder, count);
    if (UNLIKELY(from == NULL || to == NULL || ARGUMENT(0).ref == ARGUMENT(2).ref))
        return DECLINED;
    chars_widen(to, from, count);
    return give_nothing();
}

ALWAYS_INLINE struct intrinsic_result narrow_run(struct intrinsic_call call, enum char_holder holder, uint16_t max) {
    int32_t count = ARGUMENT(4).i;
    const uint16_t *from = wide_run(call, 0, holder, count);
    uint8_t *to = byte_run(call, 2, count);
    if (UNLIKELY(from == NULL || to == NULL || ARGUMENT(0).ref == ARGUMENT(2).ref))
        return DECLINED;
    return give_i(chars_narrow(to, from, count, max));
}

INTRINSIC(latin1_inflate) {
    return widen_run(call, IN_CHARS);
}

INTRINSIC(latin1_inflate_to_bytes) {
    return widen_run(call, IN_BYTES);
}

INTRINSIC(encode_ascii) {
    return narrow_run(call, IN_CHARS, INT8_MAX);
}

INTRINSIC(encode_latin1) {
    return narrow_run(call, IN_CHARS, UINT8_MAX);
}

INTRINSIC(encode_latin1_bytes) {
    return narrow_run(call, IN_BYTES, UINT8_MAX);
}

/* Older libraries' `compress` gives 0 if it stops early. Their callers only ask whether it gave the whole count. */
INTRINSIC(utf16_compress) {
    return intrinsic_encode_latin1(call);
}

INTRINSIC(utf16_compress_bytes) {
    return intrinsic_encode_latin1_bytes(call);
}

ALWAYS_INLINE struct intrinsic_result copy_chars(uint16_t *to, const uint16_t *from, int32_t count) {
    if (UNLIKELY(from == NULL || to == NULL))
        return DECLINED;
    bytes_move(to, from, count * sizeof *to);
    return give_nothing();
}

/* (bytes, start, end, chars, index) */
INTRINSIC(utf16_get_chars) {
    int32_t count = count_up_to(call, 2);
    return copy_chars(wide_run(call, 3, IN_CHARS, count), wide_run(call, 0, IN_BYTES, count), count);
}

/* (bytes, index, chars, start, end) */
INTRINSIC(utf16_put_chars) {
    int32_t count = count_up_to(call, 4);
    return copy_chars(wide_run(call, 0, IN_BYTES, count), wide_run(call, 2, IN_CHARS, count), count);
}

/* (chars, start, count), to a new array */
INTRINSIC(utf16_from_chars) {
    int32_t count = ARGUMENT(2).i;
    const uint16_t *from = wide_run(call, 0, IN_CHARS, count);
    struct object *bytes = UNLIKELY(from == NULL || count >= INT32_MAX / 4)
                               ? NULL
                               : try_allocating(call.self, known.arrays[TYPE_BYTE]->index, 2 * count);
    if (UNLIKELY(bytes == NULL))
        return DECLINED;
    bytes_move(bytes_of(bytes), from, count * sizeof *from);
    return give_i(ref_encode(bytes));
}

/* How many of (bytes, start, count) come before the first negative one. */
INTRINSIC(count_positives) {
    const uint8_t *bytes = byte_run(call, 0, ARGUMENT(2).i);
    return UNLIKELY(bytes == NULL) ? DECLINED : give_i(bytes_count_ascii(bytes, ARGUMENT(2).i));
}

INTRINSIC(has_negatives) {
    struct intrinsic_result positives = intrinsic_count_positives(call);
    return positives.is_done ? give_i((int32_t)positives.bits < ARGUMENT(2).i) : DECLINED;
}

#endif
