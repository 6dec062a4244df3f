/* Fields are read without the barriers that would keep an object alive or move it. Another thread may be writing them:
 * a value may then be old, and a later record corrects it. */
#include "vm/instruments/watch/state.h"

#include "vm/base/utf8.h"
#include "vm/heap/access.h"
#include "vm/instruments/names.h"
#include "vm/instruments/watch/watched.h"
#include "vm/library/known.h"

#include <inttypes.h>
#include <sys/param.h>

enum { SHOWN_CHARACTERS = 60, SHOWN_ELEMENTS = 16 };

struct object *state_load(const struct object *holder, size_t offset_bytes) {
    narrow_ref *slot = &FIELD_AT(narrow_ref, holder, offset_bytes);
    if ((heap_barriers.kinds & BARRIER_CALL_READ) && thread_current() != NULL &&
        barrier_passes_read_tests(&heap_barriers, &thread_current()->mutator, holder, slot))
        heap_barriers.on_read(&thread_current()->mutator, (struct object *)holder, slot);
    return object_now(__atomic_load_n(slot, __ATOMIC_ACQUIRE));
}

static char *string_text(const struct object *string) {
    const struct object *value = state_load(string, known.string_value_offset);
    bool is_wide = FIELD_AT(uint8_t, string, known.string_coder_offset) != 0;
    size_t length = value != NULL ? array_length(value) >> is_wide : 0, used = 0;
    char text[SHOWN_CHARACTERS * 3];
    size_t shown = MIN(length, SHOWN_CHARACTERS);
    if (is_wide && shown < length && (FIELD_AT(uint16_t, value, ARRAY_WIDE_BASE_OFFSET + 2 * shown) & 0xfc00) == 0xdc00)
        shown--; /* It would cut a surrogate pair in two. */
    for (size_t i = 0; i < shown; i++) {
        size_t offset = ARRAY_WIDE_BASE_OFFSET + (i << is_wide);
        used += utf8_encode_unit(is_wide ? FIELD_AT(uint16_t, value, offset) : FIELD_AT(uint8_t, value, offset),
                                 text + used);
    }
    return text_format("%.*s%s", (int)used, text, length > SHOWN_CHARACTERS ? "..." : "");
}

char *state_thread_name(const struct thread *thread) {
    const struct object *java = object_now(thread->platform_object);
    const struct object *name = java != NULL ? state_load(java, known.thread_name_offset) : NULL;
    return name != NULL ? string_text(name) : text_format("(attaching)");
}

static char *unwatched_text(const struct object *object) {
    if (object == NULL)
        return text_format("null");
    if (object_class(object) != known.string_class)
        return class_source_name(object_class(object)->name->text);
    SCOPED_FREE char *text = string_text(object);
    return text_format("\"%s\"", text);
}

void state_write_reference(struct json *line, const char *name, const struct object *object) {
    const struct watched *watched = watched_at(object);
    if (watched != NULL) {
        json_number(line, name, watched->id);
    } else {
        SCOPED_FREE char *text = unwatched_text(object);
        json_text(line, name, text);
    }
}

static char *primitive_text(const struct object *object, size_t offset, enum type type) {
    switch (type) {
    case TYPE_BOOLEAN:
        return text_format("%s", FIELD_AT(uint8_t, object, offset) ? "true" : "false");
    case TYPE_BYTE:
        return text_format("%d", FIELD_AT(int8_t, object, offset));
    case TYPE_CHAR:
        return text_format("%d", FIELD_AT(uint16_t, object, offset));
    case TYPE_SHORT:
        return text_format("%d", FIELD_AT(int16_t, object, offset));
    case TYPE_INT:
        return text_format("%d", FIELD_AT(int32_t, object, offset));
    case TYPE_FLOAT:
        return text_format("%.7g", FIELD_AT(float, object, offset));
    case TYPE_DOUBLE:
        return text_format("%.15g", FIELD_AT(double, object, offset));
    default:
        return text_format("%" PRId64, FIELD_AT(int64_t, object, offset));
    }
}

static void write_value(struct json *line, const struct object *object, size_t offset, enum type type) {
    SCOPED_FREE char *key = text_format("%zu", offset);
    if (type == TYPE_REF) {
        state_write_reference(line, key, state_load(object, offset));
    } else {
        SCOPED_FREE char *text = primitive_text(object, offset, type);
        json_text(line, key, text);
    }
}

static void write_field_name(struct json *line, const struct object *object, const struct field *field) {
    (void)object;
    SCOPED_FREE char *type = descriptor_source_name(field->descriptor->text);
    json_open(line, NULL, '{');
    json_text(line, "name", field->name->text);
    json_text(line, "type", type);
    json_number(line, "offset", field->offset_bytes);
    json_number(line, "bytes", 1U << type_size_shift(field->type));
    json_close(line, '}');
}

static void write_field_value(struct json *line, const struct object *object, const struct field *field) {
    write_value(line, object, field->offset_bytes, field->type);
}

static void write_fields(struct json *line, const struct object *object,
                         void (*write)(struct json *line, const struct object *object, const struct field *field)) {
    for (const struct class *class = object_class(object); class != NULL; class = class->super)
        for (uint32_t i = 0; i < class->field_count + class->injected_count; i++)
            if (!(class->fields[i].access & ACC_STATIC))
                write(line, object, &class->fields[i]);
}

/* The first few, and any other that is watched. */
static void write_elements(struct json *line, struct object *array) {
    const struct layout *layout = layout_of(layout_table, array);
    enum type type = object_class(array)->component->type;
    size_t length = type == TYPE_REF ? array_length(array) : MIN(array_length(array), SHOWN_ELEMENTS);
    for (size_t i = 0; i < length; i++)
        if (i < SHOWN_ELEMENTS || watched_at(state_load(array, ARRAY_BASE_OFFSET + i * sizeof(narrow_ref))) != NULL)
            write_value(line, array, layout->base_bytes + (i << layout->element_shift), type);
}

static void describe(struct json *line, const struct watched *watched) {
    const struct layout *layout = layout_of(layout_table, watched->object);
    SCOPED_FREE char *name = class_source_name(object_class(watched->object)->name->text);
    json_text(line, "class", name);
    json_number(line, "bytes", watched->size_bytes);
    json_text(line, "site", watched->site);
    json_text(line, "reference", reference_kind_names[layout->reference_kind]);
    if (layout->traits & LAYOUT_ARRAY)
        json_numbers(line, "elements",
                     (const uint64_t[]){array_length(watched->object), layout->base_bytes, 1U << layout->element_shift},
                     3);
    json_open(line, "fields", '[');
    write_fields(line, watched->object, write_field_name);
    json_close(line, ']');
}

static bool has_dirty_card(const struct watched *watched) {
    const uint8_t *cards = heap_barriers.card_table.cards;
    uintptr_t start = (uintptr_t)watched->object, last = start + MIN(watched->size_bytes, WATCHED_CHECKED_BYTES) - 1;
    for (uintptr_t card = start >> CARD_SHIFT; cards != NULL && card <= last >> CARD_SHIFT; card++)
        if (__atomic_load_n(&cards[card], __ATOMIC_RELAXED) == CARD_DIRTY)
            return true;
    return false;
}

/* Never 0. */
static uint64_t checksum_of(const struct watched *watched) {
    uint64_t sum = (uintptr_t)watched->object + has_dirty_card(watched);
    for (size_t offset = 0; offset < MIN(watched->size_bytes, WATCHED_CHECKED_BYTES); offset += sizeof(uint32_t))
        sum = (sum ^ FIELD_AT(uint32_t, watched->object, offset)) * 0x100000001b3; /* FNV-1a's step */
    return sum | 1ULL << 63;
}

static void write_state(struct json *line, struct watched *watched) {
    struct object *object = watched->object;
    json_open(line, NULL, '{');
    json_number(line, "id", watched->id);
    if (!watched->is_described)
        describe(line, watched);
    watched->is_described = true;
    json_number(line, "address", (uintptr_t)object);
    json_number(line, "status", object->status);
    json_number(line, "hash", object->hash);
    json_literal(line, "dirty", has_dirty_card(watched) ? "true" : "false");
    json_open(line, "values", '{');
    if (object_class(object)->component != NULL)
        write_elements(line, object);
    else
        write_fields(line, object, write_field_value);
    json_close(line, '}');
    json_close(line, '}');
}

void state_write_changes(struct json *line, bool writes_all) {
    json_open(line, "objects", '[');
    for (size_t i = 0; i < watched_all.count; i++) {
        struct watched *watched = watched_all.items[i];
        if (watched->object == NULL)
            continue;
        uint64_t checksum = checksum_of(watched);
        if (writes_all || checksum != watched->checksum)
            write_state(line, watched);
        watched->checksum = checksum;
    }
    json_close(line, ']');
}
