/* Scans RuntimeVisibleAnnotations (JVMS 4.7.16). Positions are offsets, which may pass the end but are never read
 * there. */
#include "vm/classfile/hints.h"

enum { MAX_NESTING = 32 };

static unsigned u16_at(struct span span, size_t at) {
    return at + 2 <= span.length ? read_u16(span.bytes + at) : 0;
}

/* Skips a count and that many element values, each after a name of `name_bytes`. */
static size_t skip_values(struct span span, size_t at, size_t name_bytes, unsigned depth) {
    unsigned count = u16_at(span, at);
    for (at += 2; count > 0; count--) {
        at += name_bytes;
        if (at >= span.length || depth == MAX_NESTING)
            return span.length;
        uint8_t tag = span.bytes[at++];
        if (tag == '[')
            at = skip_values(span, at, 0, depth + 1);
        else if (tag == '@')
            at = skip_values(span, at + 2, 2, depth + 1);
        else
            at += tag == 'e' ? 4 : 2;
    }
    return at;
}

unsigned hints_in_annotations(const struct classfile *file, struct span annotations,
                              const struct parse_options *options) {
    unsigned found = 0;
    size_t at = 2;
    for (unsigned count = u16_at(annotations, 0); count > 0; count--) {
        unsigned type = u16_at(annotations, at);
        if (pool_tag(file, type) != CONSTANT_UTF8)
            break;
        found |= options->hint_of(file->constants[type].utf8);
        at = skip_values(annotations, at + 2, 2, 0);
    }
    return found;
}
