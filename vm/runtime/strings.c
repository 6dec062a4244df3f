/* Between C text and compact strings: a byte[] of Latin-1 or of UTF-16 in the machine's byte order. */
#include "vm/runtime/strings.h"

#include "vm/base/memory.h"
#include "vm/base/utf8.h"
#include "vm/heap/access.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/objects.h"

enum { UTF8_MAX_UNIT_BYTES = 3 };

static bool fits_latin1(const uint16_t *units, size_t length) {
    uint16_t bits = 0;
    for (size_t i = 0; i < length; i++)
        bits |= units[i];
    return bits <= UINT8_MAX;
}

static struct object *narrowed_array_from(struct thread *self, const uint16_t *units, uint32_t length) {
    struct object *array = array_new(self, known.arrays[TYPE_BYTE], (int32_t)length);
    for (size_t i = 0; array != NULL && i < length; i++)
        FIELD_AT(uint8_t, array, ARRAY_WIDE_BASE_OFFSET + i) = (uint8_t)units[i];
    return array;
}

struct object *string_from_view(struct thread *self, struct string_view view) {
    HANDLE_SCOPE(scope, &self->handles);
    bool narrows = !view.is_latin1 && fits_latin1(view.characters, view.length);
    struct handle value =
        handle_new(&scope, narrows ? narrowed_array_from(self, view.characters, view.length)
                                   : byte_array_from(self, view.characters, (size_t)view.length << !view.is_latin1));
    if (handle_get(value) == NULL)
        return NULL;
    struct object *string = instance_new(self, known.string_class);
    if (string == NULL)
        return NULL;
    field_store_ref(&self->mutator, string, known.string_value_offset, handle_get(value));
    FIELD_AT(uint8_t, string, known.string_coder_offset) = view.is_latin1 || narrows ? CODER_LATIN1 : CODER_UTF16;
    return string;
}

/* Too long a text is cut to a length that is still too long for an array. */
static uint32_t view_length(size_t length) {
    return length > INT32_MAX ? INT32_MAX : (uint32_t)length;
}

struct string_view string_view_of_utf8(const char *text, size_t length_bytes, uint16_t **buffer) {
    uint8_t bits = 0;
    for (size_t i = 0; i < length_bytes; i++)
        bits |= (uint8_t)text[i];
    if (bits <= INT8_MAX)
        return (struct string_view){text, view_length(length_bytes), true};
    *buffer = memory_resize(NULL, length_bytes * sizeof **buffer);
    return (struct string_view){*buffer, view_length(utf8_decode(text, length_bytes, *buffer)), false};
}

struct object *string_from_utf8(struct thread *self, const char *text) {
    SCOPED_FREE uint16_t *buffer = NULL;
    return string_from_view(self, string_view_of_utf8(text, strlen(text), &buffer));
}

struct object *string_from_utf16(struct thread *self, const uint16_t *units, size_t length) {
    return string_from_view(self, (struct string_view){units, view_length(length), false});
}

char *string_to_utf8(struct mutator *mutator, struct object *string) {
    if (string == NULL)
        return NULL;
    struct string_view view = string_view(mutator, string);
    char *text = memory_resize(NULL, (size_t)view.length * UTF8_MAX_UNIT_BYTES + 1), *end = text;
    for (size_t i = 0; i < view.length; i++) {
        uint16_t unit = string_view_at(view, i);
        if (LIKELY(unit != 0 && unit <= INT8_MAX))
            *end++ = (char)unit;
        else
            end += utf8_encode_unit(unit, end);
    }
    *end = '\0';
    return text;
}

const struct symbol *string_to_symbol(struct mutator *mutator, struct object *string) {
    SCOPED_FREE char *text = string_to_utf8(mutator, string);
    return symbol_of(text);
}
