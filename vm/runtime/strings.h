/* java.lang.String from C, and the weak table of interned strings. A function that returns NULL has thrown. */
#ifndef VM_RUNTIME_STRINGS_H
#define VM_RUNTIME_STRINGS_H

#include "vm/base/symbol.h"
#include "vm/heap/access.h"
#include "vm/library/known.h"
#include "vm/thread/thread.h"

MUST_CHECK struct object *string_from_utf8(struct thread *self, const char *text); /* modified UTF-8 */
MUST_CHECK struct object *string_from_utf16(struct thread *self, const uint16_t *units, size_t length);
MUST_CHECK struct object *string_intern(struct thread *self, struct handle string);
MUST_CHECK struct object *string_intern_symbol(struct thread *self, const struct symbol *symbol);
MUST_CHECK struct object *string_intern_utf8(struct thread *self, const char *text);
/* The interned strings that no collection has found dead yet. By a running thread. */
size_t string_interned_count(void);

enum { CODER_LATIN1, CODER_UTF16 };

/* A string's characters in place; good until the next safepoint. */
struct string_view {
    const void *characters; /* uint8_t if Latin-1, else uint16_t */
    uint32_t length;
    bool is_latin1;
};

static inline struct string_view string_view(struct mutator *mutator, struct object *string) {
    struct object *value = field_load_ref(mutator, string, known.string_value_offset);
    if (value == NULL) /* JNI and Unsafe can make a string without running a constructor. */
        return (struct string_view){"", 0, true};
    bool is_latin1 = FIELD_AT(uint8_t, string, known.string_coder_offset) == CODER_LATIN1;
    return (struct string_view){(char *)value + ARRAY_WIDE_BASE_OFFSET, array_length(value) >> !is_latin1, is_latin1};
}

static inline uint16_t string_view_at(struct string_view view, size_t index) {
    return view.is_latin1 ? ((const uint8_t *)view.characters)[index] : ((const uint16_t *)view.characters)[index];
}

/* The characters are not in the Java heap. They are stored as Latin-1 if they all fit, as String requires. */
MUST_CHECK struct object *string_from_view(struct thread *self, struct string_view view);
/* Decodes modified UTF-8. The view points into `text` or into `*buffer`, which is for free(). */
struct string_view string_view_of_utf8(const char *text, size_t length_bytes, uint16_t **buffer);

char *string_to_utf8(struct mutator *mutator, struct object *string);                  /* for free(); NULL for null */
const struct symbol *string_to_symbol(struct mutator *mutator, struct object *string); /* counts a use */

#endif
