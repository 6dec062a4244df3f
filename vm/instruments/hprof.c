/* "JAVA PROFILE 1.0.2": big-endian records that name strings, classes and stacks, then segments of roots and objects.
 * An object's identifier is its address, a class's is its mirror's, and a name's is its symbol's.
 * Fields that the VM injects, and a mirror's own fields, are written too, so that every path from a root shows. */
#include "vm/instruments/hprof.h"

#include "vm/base/clock.h"
#include "vm/base/map.h"
#include "vm/base/vector.h"
#include "vm/code/frames.h"
#include "vm/heap/access.h"
#include "vm/heap/reference_processing.h"
#include "vm/heap/root_tables.h"
#include "vm/instruments/survey.h"
#include "vm/library/known.h"

#include <endian.h>
#include <errno.h>
#include <string.h>

enum record_tag {
    TAG_STRING = 1,
    TAG_LOAD_CLASS = 2,
    TAG_FRAME = 4,
    TAG_TRACE = 5,
    TAG_SEGMENT = 0x1c,
    TAG_END = 0x2c
};

enum item_tag {
    ITEM_GLOBAL_ROOT = 1,
    ITEM_LOCAL_ROOT = 2,
    ITEM_FRAME_ROOT = 3,
    ITEM_CLASS_ROOT = 5,
    ITEM_THREAD_ROOT = 8,
    ITEM_CLASS = 0x20,
    ITEM_INSTANCE = 0x21,
    ITEM_REF_ARRAY = 0x22,
    ITEM_PRIMITIVE_ARRAY = 0x23,
};

enum { ID_BYTES = 8, BASIC_OBJECT = 2, EMPTY_TRACE = 1, NATIVE_LINE = -3 };
/* A segment starts with its length, and a compressed file cannot seek back to it. So a segment stays in the buffer
 * until it ends, which is once it is SEGMENT_BYTES long. The rest of the buffer is for its last item: a class with
 * 65,535 fields at worst. An object that is larger than a segment gets one of its own, whose length is known
 * beforehand. */
enum { SEGMENT_BYTES = 1 << 20, BUFFER_BYTES = 3 * SEGMENT_BYTES, RECORD_HEADER_BYTES = 9 };
#define ARRAY_MAX_BYTES (UINT32_MAX - SEGMENT_BYTES) /* A length has 32 bits. */

/* Static because there is one dump at a time. */
static struct {
    FILE *file;
    int error;
    bool live_only;
    bool is_in_segment;    /* the buffer starts with the header of a segment whose length is not yet known */
    size_t buffered_bytes; /* a call of fwrite for each value would be most of the time */
    char *buffer;
    struct map strings, class_serials;
    VECTOR(const struct class *) classes;
} dump;

static void write_out(const void *bytes, size_t count) {
    if (dump.error == 0 && fwrite(bytes, 1, count, dump.file) != count)
        dump.error = errno;
}

static void flush(void) {
    CHECK(!dump.is_in_segment);
    write_out(dump.buffer, dump.buffered_bytes);
    dump.buffered_bytes = 0;
}

ALWAYS_INLINE void put_bytes(const void *bytes, size_t count) {
    if (UNLIKELY(count > BUFFER_BYTES - dump.buffered_bytes)) {
        flush();
        write_out(bytes, count);
        return;
    }
    memcpy(dump.buffer + dump.buffered_bytes, bytes, count);
    dump.buffered_bytes += count;
}

/* Writes a whole word, of which the next value overwrites what is not wanted. */
ALWAYS_INLINE void put(uint64_t value, size_t size_bytes) {
    uint64_t big_endian = htobe64(value << 8 * (sizeof value - size_bytes));
    if (UNLIKELY(sizeof value > BUFFER_BYTES - dump.buffered_bytes))
        flush();
    memcpy(dump.buffer + dump.buffered_bytes, &big_endian, sizeof value);
    dump.buffered_bytes += size_bytes;
}

static void put_id(const void *address) {
    put((uintptr_t)address, ID_BYTES);
}

static void begin_record(enum record_tag tag, size_t size_bytes) {
    put(tag, 1);
    put(0, 4);
    put(size_bytes, 4);
}

static void end_segment(void) {
    if (dump.is_in_segment) {
        uint32_t length = htobe32((uint32_t)(dump.buffered_bytes - RECORD_HEADER_BYTES));
        memcpy(dump.buffer + RECORD_HEADER_BYTES - sizeof length, &length, sizeof length);
        dump.is_in_segment = false;
    }
    flush();
}

/* `rest_bytes` is the length of what follows the object's id. It may be left at 0 for an item that is not an object. */
static void begin_sized_item(enum item_tag tag, const struct object *object, size_t rest_bytes) {
    if (rest_bytes > SEGMENT_BYTES) {
        end_segment();
        begin_record(TAG_SEGMENT, 1 + ID_BYTES + rest_bytes);
    } else if (!dump.is_in_segment || dump.buffered_bytes > SEGMENT_BYTES) {
        end_segment();
        begin_record(TAG_SEGMENT, 0);
        dump.is_in_segment = true;
    }
    put(tag, 1);
    put_id(object);
}

static void begin_item(enum item_tag tag, const struct object *object) {
    begin_sized_item(tag, object, 0);
}

static void define_string(const struct symbol *symbol) {
    if (symbol == NULL || map_get(&dump.strings, symbol) != NULL)
        return;
    map_put(&dump.strings, symbol, &dump);
    begin_record(TAG_STRING, ID_BYTES + symbol->length);
    put_id(symbol);
    put_bytes(symbol->text, symbol->length);
}

/* The primitive types have the same numbers here as in `newarray`. */
static void put_type(enum type type) {
    put(type == TYPE_REF ? BASIC_OBJECT : type, 1);
}

static size_t value_bytes(enum type type) {
    return type == TYPE_REF ? ID_BYTES : (size_t)1 << type_size_shift(type);
}

ALWAYS_INLINE void put_value(struct object *object, size_t offset_bytes, enum type type) {
    if (type == TYPE_REF)
        put_id(ref_decode(FIELD_AT(narrow_ref, object, offset_bytes)));
    else if (value_bytes(type) == sizeof(uint64_t))
        put(FIELD_AT(uint64_t, object, offset_bytes), sizeof(uint64_t));
    else if (value_bytes(type) == sizeof(uint32_t))
        put(FIELD_AT(uint32_t, object, offset_bytes), sizeof(uint32_t));
    else if (value_bytes(type) == sizeof(uint16_t))
        put(FIELD_AT(uint16_t, object, offset_bytes), sizeof(uint16_t));
    else
        put(FIELD_AT(uint8_t, object, offset_bytes), sizeof(uint8_t));
}

/* The class's own fields that are static, or not; of the injected ones, only those that hold references. */
#define FOR_EACH_FIELD(field, class, wants_static)                                          \
    for (const struct field *field = (class)->fields;                                       \
         field < (class)->fields + (class)->field_count + (class)->injected_count; field++) \
        if (!!(field->access & ACC_STATIC) == (wants_static) && (field->info != NULL || field->type == TYPE_REF))

static size_t count_fields(const struct class *class, bool wants_static) {
    size_t count = 0;
    FOR_EACH_FIELD(field, class, wants_static) {
        count++;
    }
    return count;
}

static size_t instance_values_bytes(const struct class *class) {
    size_t size_bytes = 0;
    for (; class != NULL; class = class->super) {
        FOR_EACH_FIELD(field, class, false) {
            size_bytes += value_bytes(field->type);
        }
    }
    return size_bytes;
}

/* NULL unless the object is the mirror of a class or an array class. It must be live. */
static const struct class *mirrored_class(struct object *object) {
    if (object_class(object) != known.class_class)
        return NULL;
    const struct class *class = FIELD_AT(const struct class *, object, known.class_pointer_offset);
    return class != NULL && class->type == TYPE_REF ? class : NULL;
}

static void define_class(void *context, enum byte_class kind, char *start, size_t size_bytes) {
    (void)context, (void)size_bytes;
    const struct class *class = kind == BYTES_LIVE ? mirrored_class((struct object *)start) : NULL;
    if (class == NULL)
        return;
    VECTOR_PUSH(&dump.classes, class);
    map_put(&dump.class_serials, class, (void *)dump.classes.count);
    define_string(class->name);
    for (size_t i = 0; i < class->field_count + class->injected_count; i++)
        define_string(class->fields[i].name);
    begin_record(TAG_LOAD_CLASS, 4 + ID_BYTES + 4 + ID_BYTES);
    put(dump.classes.count, 4);
    put_id(start);
    put(EMPTY_TRACE, 4);
    put_id(class->name);
}

static void define_frame(uint64_t id, const struct frame_cursor *frame) {
    const struct method *method = frame->method;
    const struct symbol *source = method->holder->file->source_file;
    define_string(method->name);
    define_string(method->descriptor);
    define_string(source);
    begin_record(TAG_FRAME, 4 * ID_BYTES + 4 + 4);
    put(id, ID_BYTES);
    put_id(method->name);
    put_id(method->descriptor);
    put_id(source);
    put((uintptr_t)map_get(&dump.class_serials, method->holder), 4);
    put(method->access & ACC_NATIVE ? NATIVE_LINE : method_info_line(method->info, frame->bci), 4);
}

/* Threads are numbered from 1, and a thread's trace has the number after that. */
static void define_trace(const struct thread *thread, uint64_t thread_serial) {
    uint64_t first_id = thread_serial << 32, count = 0;
    if (thread != NULL)
        for (struct frame_cursor frame = frames_begin(thread); frames_next(&frame);)
            define_frame(first_id + count++, &frame);
    begin_record(TAG_TRACE, 4 + 4 + 4 + count * ID_BYTES);
    put(EMPTY_TRACE + thread_serial, 4);
    put(thread_serial, 4);
    put(count, 4);
    for (uint64_t i = 0; i < count; i++)
        put(first_id + i, ID_BYTES);
}

static void put_class(const struct class *class) {
    struct object *mirror = class_mirror(class);
    begin_item(ITEM_CLASS, mirror);
    put(EMPTY_TRACE, 4);
    put_id(class->super != NULL ? class_mirror(class->super) : NULL);
    put_value(mirror, known.class_loader_offset, TYPE_REF);
    put_value(mirror, known.class_signers_offset, TYPE_REF);
    put_value(mirror, known.class_protection_domain_offset, TYPE_REF);
    put_id(NULL);
    put_id(NULL);
    put(class->component == NULL ? class->instance_bytes : 0, 4);
    put(0, 2); /* constant pool entries */
    put(count_fields(class, true) + count_fields(known.class_class, false), 2);
    for (int is_own = 1; is_own >= 0; is_own--) {
        FOR_EACH_FIELD(field, is_own ? class : known.class_class, is_own) {
            put_id(is_own ? field->name : (const void *)field);
            put_type(field->type);
            put_value(mirror, field->offset_bytes, field->type);
        }
    }
    put(count_fields(class, false), 2);
    FOR_EACH_FIELD(field, class, false) {
        put_id(field->name);
        put_type(field->type);
    }
}

/* A mirror's own fields are shown among its statics, in angle brackets. */
static void define_mirror_field_names(void) {
    FOR_EACH_FIELD(field, known.class_class, false) {
        SCOPED_FREE char *name = text_format("<%s>", field->name->text);
        begin_record(TAG_STRING, ID_BYTES + strlen(name));
        put_id(field);
        put_bytes(name, strlen(name));
    }
}

static void put_instance(struct object *object, const struct class *class) {
    size_t values_bytes = instance_values_bytes(class);
    begin_sized_item(ITEM_INSTANCE, object, 4 + ID_BYTES + 4 + values_bytes);
    put(EMPTY_TRACE, 4);
    put_id(class_mirror(class));
    put(values_bytes, 4);
    for (; class != NULL; class = class->super) {
        FOR_EACH_FIELD(field, class, false) {
            put_value(object, field->offset_bytes, field->type);
        }
    }
}

/* An array that is too long for the format loses its end, as in HotSpot's dumps. */
static void put_array(struct object *array, const struct class *class) {
    enum type type = class->component->type;
    size_t length = array_length(array), base_bytes = layout_of(layout_table, array)->base_bytes;
    if (length > ARRAY_MAX_BYTES / value_bytes(type))
        length = ARRAY_MAX_BYTES / value_bytes(type);
    begin_sized_item(type == TYPE_REF ? ITEM_REF_ARRAY : ITEM_PRIMITIVE_ARRAY, array,
                     4 + 4 + (type == TYPE_REF ? ID_BYTES : 1) + length * value_bytes(type));
    put(EMPTY_TRACE, 4);
    put(length, 4);
    if (type == TYPE_REF)
        put_id(class_mirror(class));
    else
        put_type(type);
    if (value_bytes(type) == 1)
        put_bytes((char *)array + base_bytes, length);
    else
        for (size_t i = 0; i < length; i++)
            put_value(array, base_bytes + (i << type_size_shift(type)), type);
}

static void put_object(void *context, enum byte_class kind, char *start, size_t size_bytes) {
    (void)context, (void)size_bytes;
    if (kind != BYTES_LIVE && (kind != BYTES_DEAD || dump.live_only))
        return;
    struct object *object = (struct object *)start;
    const struct class *class = object_class(object);
    /* A dead object's class may be gone. */
    if (class == NULL || map_get(&dump.class_serials, class) == NULL ||
        (class == known.class_class && (kind == BYTES_DEAD || mirrored_class(object) != NULL)))
        return;
    (class->component != NULL ? put_array : put_instance)(object, class);
}

struct stack_roots {
    uint32_t thread_serial;
    struct frame_cursor frame;
    uint32_t depth; /* how many frames the cursor has been through */
};

static void put_thread_root(enum item_tag tag, narrow_ref value, uint32_t thread_serial, uint32_t number) {
    if (value == 0)
        return;
    begin_item(tag, ref_decode(value));
    put(thread_serial, 4);
    put(number, 4);
}

static void put_handle_root(void *context, narrow_ref *slot) {
    put_thread_root(ITEM_LOCAL_ROOT, *slot, ((struct stack_roots *)context)->thread_serial, UINT32_MAX);
}

/* Slots come from the innermost frame first, and the stack grows upwards. */
static void put_frame_root(void *context, narrow_ref *slot) {
    struct stack_roots *roots = context;
    while (roots->depth == 0 || roots->frame.scope != 0 || (void *)slot < (void *)roots->frame.slots) {
        CHECK(frames_next(&roots->frame));
        roots->depth++;
    }
    put_thread_root(ITEM_FRAME_ROOT, *slot, roots->thread_serial, roots->depth - 1);
}

static void put_global_root(void *context, narrow_ref *slot) {
    (void)context;
    if (*slot == 0)
        return;
    bool is_class = mirrored_class(ref_decode(*slot)) != NULL;
    begin_item(is_class ? ITEM_CLASS_ROOT : ITEM_GLOBAL_ROOT, ref_decode(*slot));
    if (!is_class)
        put_id(slot);
}

static void put_global_roots(void *context, narrow_ref *const *slots, size_t count) {
    for (size_t i = 0; i < count; i++)
        put_global_root(context, slots[i]);
}

static void put_running_class(void *context, struct class *class) {
    put_global_root(context, class->mirror);
}

static void put_roots(struct thread *const *threads, size_t count) {
    for (uint32_t serial = 1; serial <= count; serial++) {
        struct thread *thread = threads[serial - 1];
        struct stack_roots roots = {serial, frames_begin(thread)};
        put_thread_root(ITEM_THREAD_ROOT, thread->platform_object, serial, EMPTY_TRACE + serial);
        thread_visit_roots(thread, put_handle_root, &roots);
        frames_visit_roots(thread, put_frame_root, put_running_class, &roots);
    }
    root_table_scan(ROOT_STRONG, false, put_global_roots, NULL);
    references_visit_pending(put_global_roots, NULL);
}

int hprof_write(FILE *file, bool live_only) {
    static const char magic[] = "JAVA PROFILE 1.0.2";
    memset(&dump, 0, sizeof dump);
    dump.file = file;
    dump.buffer = memory_new(BUFFER_BYTES);
    dump.live_only = live_only;
    survey_heal();
    survey_begin("heap dump", SURVEY_OBTAINABLE, NULL);
    put_bytes(magic, sizeof magic);
    put(ID_BYTES, 4);
    put(clock_wall_ns() / NS_PER_MS, 8);
    define_mirror_field_names();
    survey_visit(define_class, NULL);
    size_t thread_count;
    struct thread *const *threads = threads_all(&thread_count);
    for (size_t serial = 0; serial <= thread_count; serial++)
        define_trace(serial > 0 ? threads[serial - 1] : NULL, serial);

    for (size_t i = 0; i < dump.classes.count; i++)
        put_class(dump.classes.items[i]);
    survey_visit(put_object, NULL);
    put_roots(threads, thread_count);
    end_segment();
    begin_record(TAG_END, 0);
    flush();

    survey_end();
    free(dump.buffer);
    map_free(&dump.strings);
    map_free(&dump.class_serials);
    VECTOR_FREE(&dump.classes);
    return dump.error;
}
