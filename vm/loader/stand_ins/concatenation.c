/* The stand-in for StringConcatFactory: one native method for each site, which measures the pieces and then copies
 * them into the new string. As in the library, objects are asked for their text first, from left to right. */
#include "vm/base/utf8.h"
#include "vm/heap/access.h"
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
    struct string_view literals[];
};

/* An argument's text. */
struct piece {
    struct string_view text;
    struct handle string; /* that `text` points into, if any */
    union {
        char digits[sizeof "-9223372036854775808"];
        uint16_t unit;
    };
};

#define LITERAL_VIEW(text) ((struct string_view){text, sizeof(text) - 1, true})

static void describe_integer(struct piece *piece, int64_t number) {
    char *end = piece->digits + sizeof piece->digits, *start = end;
    uint64_t magnitude = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--start = (char)('0' + magnitude % 10);
    while ((magnitude /= 10) != 0);
    if (number < 0)
        *--start = '-';
    piece->text = (struct string_view){start, (uint32_t)(end - start), true};
}

static void describe_string(struct mutator *mutator, struct piece *piece, struct handle string) {
    bool is_null = handle_get(string) == NULL;
    piece->string = is_null ? NULL_HANDLE : string;
    piece->text = is_null ? LITERAL_VIEW("null") : string_view(mutator, handle_get(string));
}

static void describe_primitive(struct piece *piece, enum type type, union value value) {
    piece->string = NULL_HANDLE;
    if (type == TYPE_BOOLEAN) {
        piece->text = value.i ? LITERAL_VIEW("true") : LITERAL_VIEW("false");
    } else if (type == TYPE_CHAR) {
        piece->unit = (uint16_t)value.i; /* Its low byte comes first, and is the Latin-1 form. */
        piece->text = (struct string_view){&piece->unit, 1, piece->unit <= LATIN1_MAX};
    } else {
        describe_integer(piece, type == TYPE_LONG ? value.j : value.i);
    }
}

static char *append(char *end, struct string_view text, bool is_latin1) {
    size_t size_bytes = (size_t)text.length << !is_latin1;
    if (text.is_latin1 != is_latin1)
        for (uint32_t i = 0; i < text.length; i++)
            ((uint16_t *)end)[i] = ((const uint8_t *)text.characters)[i];
    else if (size_bytes != 0)
        memcpy(end, text.characters, size_bytes);
    return end + size_bytes;
}

/* The strings of the floating arguments are in the handles from `next_float` on. Kept out of line so that its array is
 * not on the C stack while toString methods recurse. */
static __attribute__((noinline)) struct object *join(struct thread *self, const struct method *method,
                                                     union value *arguments, size_t next_float) {
    const struct recipe *recipe = method->native_binding;
    unsigned count = method->argument_count;
    struct piece pieces[count + 1];
    uint64_t length = recipe->length;
    bool is_latin1 = recipe->is_latin1;
    for (unsigned i = 0; i < count; i++) {
        enum type type = method->argument_types[i];
        if (type_is_floating(type) || type == TYPE_REF)
            describe_string(&self->mutator, &pieces[i],
                            type == TYPE_REF ? handle_of(&arguments[i]) : handle_at(&self->handles, next_float++));
        else
            describe_primitive(&pieces[i], type, arguments[i]);
        length += pieces[i].text.length;
        is_latin1 &= pieces[i].text.is_latin1;
    }
    if (length << !is_latin1 > INT32_MAX) {
        throw_new(self, EXC_OUT_OF_MEMORY, "Overflow: String length out of range");
        return NULL;
    }
    struct handle bytes =
        handle_push(&self->handles, array_new(self, known.arrays[TYPE_BYTE], (int32_t)(length << !is_latin1)));
    struct object *string = exception_pending(self) ? NULL : instance_new(self, known.string_class);
    if (string == NULL)
        return NULL;
    char *end = (char *)handle_get(bytes) + ARRAY_WIDE_BASE_OFFSET;
    for (unsigned i = 0; i < count; i++) {
        end = append(end, recipe->literals[i], is_latin1);
        end = append(end,
                     pieces[i].string.slot == NULL ? pieces[i].text
                                                   : string_view(&self->mutator, handle_get(pieces[i].string)),
                     is_latin1);
    }
    append(end, recipe->literals[count], is_latin1);
    FIELD_AT(bool, string, known.string_coder_offset) = !is_latin1;
    field_store_ref(&self->mutator, string, known.string_value_offset, handle_get(bytes));
    __atomic_thread_fence(__ATOMIC_RELEASE); /* Its fields are final: a racing reader must see them set. */
    return string;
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
        else if (type == TYPE_REF && arguments[i].ref != 0 &&
                 object_class(ref_decode(arguments[i].ref)) != known.string_class)
            arguments[i] = CALL(self, known.concat_helper_string_of_method, arguments[i]);
        if (exception_pending(self))
            return VALUE_VOID;
    }
    return value_object(join(self, method, arguments, first_float));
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
