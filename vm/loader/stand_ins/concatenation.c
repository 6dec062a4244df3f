/* The stand-in for StringConcatFactory: one native method for each site, which measures the pieces and then copies
 * them into the new string. As in the library, objects are asked for their text first, from left to right. */
#include "vm/loader/stand_ins/concatenation.h"

#include "vm/base/bytes.h"
#include "vm/base/decimal.h"
#include "vm/base/utf8.h"
#include "vm/heap/access.h"
#include "vm/heap/inline_allocation.h"
#include "vm/loader/call_sites/synthetic.h"
#include "vm/loader/loading/load.h"
#include "vm/loader/stand_ins/stand_ins.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/objects.h"
#include "vm/runtime/strings.h"

enum { RECIPE_ARGUMENT = 1, RECIPE_CONSTANT = 2, ARGUMENT_SLOTS_MAX = 200, LATIN1_MAX = 0xff };

/* The text around the arguments: literal i comes before argument i, and the last ends the string. */
struct recipe {
    uint64_t length;
    bool is_latin1;
    bool allocates_inline; /* false if the collector wants to know each allocation's site */
    struct string_view literals[];
};

/* An argument's text. It is good until the next safepoint. */
struct piece {
    struct string_view text; /* with no characters for an integer */
    int64_t number;          /* that integer, or a character */
};

struct extent {
    uint64_t length;
    bool is_latin1;
};

#define LITERAL_VIEW(text) ((struct string_view){text, sizeof(text) - 1, true})

/* A floating argument has been replaced by its string. */
ALWAYS_INLINE void describe(struct mutator *mutator, struct piece *piece, enum type type, union value value) {
    if (type == TYPE_REF || type_is_floating(type)) {
        piece->text = value.ref == 0 ? LITERAL_VIEW("null") : string_view(mutator, ref_decode(value.ref));
    } else if (type == TYPE_BOOLEAN) {
        piece->text = value.i ? LITERAL_VIEW("true") : LITERAL_VIEW("false");
    } else if (type == TYPE_CHAR) {
        piece->number = (uint16_t)value.i; /* Its low byte comes first, and is the Latin-1 form. */
        piece->text = (struct string_view){&piece->number, 1, piece->number <= LATIN1_MAX};
    } else {
        piece->number = type == TYPE_LONG ? value.j : value.i;
        piece->text = (struct string_view){NULL, decimal_length(piece->number), true};
    }
}

ALWAYS_INLINE struct extent measure(struct mutator *mutator, const struct method *method, const union value *arguments,
                                    struct piece *pieces) {
    const struct recipe *recipe = method->native_binding;
    struct extent extent = {recipe->length, recipe->is_latin1};
    for (unsigned i = 0; i < method->argument_count; i++) {
        describe(mutator, &pieces[i], method->argument_types[i], arguments[i]);
        extent.length += pieces[i].text.length;
        extent.is_latin1 &= pieces[i].text.is_latin1;
    }
    return extent;
}

ALWAYS_INLINE uint8_t *append(uint8_t *end, struct string_view text, bool is_latin1) {
    size_t size_bytes = (size_t)text.length << !is_latin1;
    if (size_bytes != 0 && (is_latin1 || !text.is_latin1))
        bytes_move(end, text.characters, size_bytes);
    else if (size_bytes != 0)
        chars_widen((uint16_t *)end, text.characters, text.length);
    return end + size_bytes;
}

ALWAYS_INLINE uint8_t *append_integer(uint8_t *end, const struct piece *piece, bool is_latin1) {
    uint8_t digits[sizeof "-9223372036854775808"];
    uint32_t length = piece->text.length;
    decimal_write((is_latin1 ? end : digits) + length, piece->number);
    return is_latin1 ? end + length : append(end, (struct string_view){digits, length, true}, false);
}

ALWAYS_INLINE void fill(struct mutator *mutator, const struct method *method, const struct piece *pieces,
                        bool is_latin1, struct object *string, struct object *bytes) {
    const struct recipe *recipe = method->native_binding;
    uint8_t *end = (uint8_t *)bytes + ARRAY_WIDE_BASE_OFFSET;
    for (unsigned i = 0, count = method->argument_count;; i++) {
        end = append(end, recipe->literals[i], is_latin1);
        if (i == count)
            break;
        end = pieces[i].text.characters == NULL ? append_integer(end, &pieces[i], is_latin1)
                                                : append(end, pieces[i].text, is_latin1);
    }
    FIELD_AT(bool, string, known.string_coder_offset) = !is_latin1;
    field_store_ref(mutator, string, known.string_value_offset, bytes);
    __atomic_thread_fence(__ATOMIC_RELEASE); /* Its fields are final: a racing reader must see them set. */
}

/* The usual case: the result is Latin-1, and fits in the mutator's buffer. NULL for any other. */
ALWAYS_INLINE struct object *try_joining(struct thread *thread, const struct method *method,
                                         const union value *arguments, struct piece *pieces) {
    struct extent extent = measure(&thread->mutator, method, arguments, pieces);
    if (!extent.is_latin1 || extent.length > INT32_MAX ||
        !((const struct recipe *)method->native_binding)->allocates_inline)
        return NULL;
    struct object *bytes = try_allocating(thread, known.arrays[TYPE_BYTE]->index, extent.length);
    struct object *string = bytes == NULL ? NULL : try_allocating(thread, known.string_class->index, 0);
    if (LIKELY(string != NULL))
        fill(&thread->mutator, method, pieces, true, string, bytes);
    return string;
}

/* The strings of the floating arguments are in the handles from `next_float` on. */
static void gather(struct thread *thread, const struct method *method, const union value *arguments, size_t next_float,
                   union value *values) {
    for (unsigned i = 0; i < method->argument_count; i++)
        values[i] = type_is_floating(method->argument_types[i])
                        ? handle_value(handle_at(&thread->handles, next_float++))
                        : arguments[i];
}

/* Kept out of line so that its arrays are not on the C stack while toString methods recurse. */
static __attribute__((noinline)) struct object *join(struct thread *self, const struct method *method,
                                                     const union value *arguments, size_t first_float) {
    union value values[method->argument_count + 1];
    struct piece pieces[method->argument_count + 1];
    gather(self, method, arguments, first_float, values);
    struct object *string = try_joining(self, method, values, pieces);
    if (LIKELY(string != NULL))
        return string;
    struct extent extent = measure(&self->mutator, method, values, pieces);
    uint64_t size_bytes = extent.length << !extent.is_latin1;
    if (size_bytes > INT32_MAX) {
        throw_new(self, EXC_OUT_OF_MEMORY, "Overflow: String length out of range");
        return NULL;
    }
    struct handle bytes = handle_push(&self->handles, array_new(self, known.arrays[TYPE_BYTE], (int32_t)size_bytes));
    if (exception_pending(self) || (string = instance_new(self, known.string_class)) == NULL)
        return NULL;
    gather(self, method, arguments, first_float, values); /* The strings may have moved. */
    measure(&self->mutator, method, values, pieces);
    fill(&self->mutator, method, pieces, extent.is_latin1, string, handle_get(bytes));
    return string;
}

ALWAYS_INLINE bool needs_to_string(enum type type, union value argument) {
    return type == TYPE_REF && argument.ref != 0 &&
           object_class_index(ref_decode(argument.ref)) != known.string_class->index;
}

static union value concatenate(struct thread *self, struct method *method, union value *arguments) {
    HANDLE_SCOPE(scope, &self->handles);
    size_t first_float = handles_count(&self->handles);
    for (unsigned i = 0; i < method->argument_count; i++) {
        enum type type = method->argument_types[i];
        if (type_is_floating(type))
            handle_new(
                &scope,
                ref_decode(CALL(self, type == TYPE_FLOAT ? known.string_of_float_method : known.string_of_double_method,
                                arguments[i])
                               .ref));
        else if (needs_to_string(type, arguments[i]))
            arguments[i] = CALL(self, known.concat_helper_string_of_method, arguments[i]);
        if (exception_pending(self))
            return VALUE_VOID;
    }
    return value_object(join(self, method, arguments, first_float));
}

bool method_is_short_concatenation(const struct method *method) {
    if (__atomic_load_n(&method->native, __ATOMIC_RELAXED) != concatenate ||
        method->argument_count > SHORT_CONCATENATION_ARGUMENTS)
        return false;
    for (unsigned i = 0; i < method->argument_count; i++)
        if (type_is_floating(method->argument_types[i]))
            return false;
    return true;
}

uint64_t concatenate_at_once(uint64_t a, uint64_t b, uint64_t c, uint64_t d, const struct method *method,
                             struct thread *thread) {
    const union value arguments[SHORT_CONCATENATION_ARGUMENTS] = {{a}, {b}, {c}, {d}};
    struct piece pieces[SHORT_CONCATENATION_ARGUMENTS];
    for (unsigned i = 0; i < method->argument_count; i++)
        if (needs_to_string(method->argument_types[i], arguments[i]))
            return 0;
    return ref_encode(try_joining(thread, method, arguments, pieces));
}

static void set_literal(struct class *from, struct recipe *recipe, unsigned position, const uint16_t *units,
                        size_t length) {
    bool is_latin1 = true;
    for (size_t i = 0; i < length; i++)
        is_latin1 &= units[i] <= LATIN1_MAX;
    uint8_t *characters = length == 0 ? NULL : class_metadata_new(from, length << !is_latin1);
    if (is_latin1)
        for (size_t i = 0; i < length; i++)
            characters[i] = (uint8_t)units[i];
    else
        memcpy(characters, units, length * sizeof *units);
    recipe->literals[position] = (struct string_view){characters, (uint32_t)length, is_latin1};
    recipe->length += length;
    recipe->is_latin1 &= is_latin1;
}

/* NULL unless the tags match the arguments and the constants, which must be strings. */
static struct recipe *parse_recipe(struct site_request *request) {
    const struct classfile *file = request->from->file;
    size_t capacity = 1;
    for (unsigned i = 0; i < request->argument_count; i++)
        capacity +=
            file->tags[request->arguments[i]] == CONSTANT_STRING ? pool_text(file, request->arguments[i])->length : 0;
    unsigned index = site_take_argument(request, CONSTANT_STRING);
    if (index == 0)
        return NULL;
    struct recipe *recipe =
        class_metadata_new(request->from, sizeof *recipe + (request->type.count + 1) * sizeof *recipe->literals);
    recipe->is_latin1 = true;
    recipe->allocates_inline = heap_collector()->claim_site == NULL;
    uint16_t *units = ARENA_ARRAY(&request->arena, uint16_t, capacity);
    size_t length = 0;
    unsigned position = 0;
    for (const char *text = pool_text(file, index)->text;; text++) {
        size_t plain_bytes = strcspn(text, (const char[]){RECIPE_ARGUMENT, RECIPE_CONSTANT, 0});
        length += utf8_decode(text, plain_bytes, units + length);
        text += plain_bytes;
        if (*text == RECIPE_CONSTANT) {
            unsigned constant = site_take_argument(request, CONSTANT_STRING);
            if (constant == 0)
                return NULL;
            length += utf8_decode(pool_text(file, constant)->text, pool_text(file, constant)->length, units + length);
            continue;
        }
        set_literal(request->from, recipe, position, units, length);
        length = 0;
        if (*text == '\0' || position == request->type.count)
            return *text == '\0' && position == request->type.count && request->argument_count == 0 ? recipe : NULL;
        position++;
    }
}

struct method *link_concatenation(struct thread *self, struct site_request *request) {
    if (request->type.result != known.string_class ||
        descriptor_parameter_slots(request->type.descriptor->text) > ARGUMENT_SLOTS_MAX)
        return NULL;
    struct recipe *recipe = parse_recipe(request);
    if (recipe == NULL || class_require_known(self, &known.concat_helper_class) == NULL)
        return NULL;
    struct method *method = synthetic_native_new(request->from, request->name, request->type.descriptor, ACC_STATIC);
    method->native = concatenate;
    method->native_binding = recipe;
    return method;
}
