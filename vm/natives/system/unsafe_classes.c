/* Unsafe: where fields and elements lie, and defining, initialising and instantiating classes. */
#include "vm/base/memory.h"
#include "vm/base/text.h"
#include "vm/heap/access.h"
#include "vm/loader/linking/link.h"
#include "vm/loader/loading/load.h"
#include "vm/natives/binding.h"
#include "vm/natives/instances.h"
#include "vm/natives/reflect/members.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/objects.h"
#include "vm/runtime/strings.h"

static struct class *class_argument(const union value *arguments) {
    return mirror_class(ref_decode(arguments[1].ref));
}

/* NULL when it has thrown. */
static struct field *field_argument(struct thread *self, const union value *arguments, unsigned static_flag) {
    struct field *field = reflected_field(&self->mutator, ref_decode(arguments[1].ref));
    if ((field->access & ACC_STATIC) == static_flag)
        return field;
    throw_plain(self, EXC_ILLEGAL_ARGUMENT);
    return NULL;
}

BUILTIN(instance_field_offset) {
    struct field *field = field_argument(self, arguments, 0);
    return field == NULL ? VALUE_VOID : value_long(field->offset_bytes);
}

BUILTIN(static_field_offset) {
    struct field *field = field_argument(self, arguments, ACC_STATIC);
    return field == NULL ? VALUE_VOID : value_long(field->offset_bytes);
}

BUILTIN(static_field_base) {
    struct field *field = field_argument(self, arguments, ACC_STATIC);
    return field == NULL ? VALUE_VOID : value_object(class_mirror(field->holder));
}

BUILTIN(named_field_offset) {
    const struct class *class = class_argument(arguments);
    SCOPED_SYMBOL name = string_to_symbol(&self->mutator, ref_decode(arguments[2].ref));
    for (uint32_t i = 0; i < class->field_count; i++) {
        if (class->fields[i].name == name)
            return value_long(class->fields[i].offset_bytes);
    }
    throw_new(self, EXC_INTERNAL, "%s has no field %s", class->external_name, name->text);
    return VALUE_VOID;
}

/* NULL when it has thrown. */
static const struct layout *array_layout(struct thread *self, const struct class *class) {
    if (class->component != NULL)
        return &layout_table[class->index];
    throw_new(self, EXC_ILLEGAL_ARGUMENT, "%s is not an array class", class->external_name);
    return NULL;
}

BUILTIN(array_base_offset) {
    const struct layout *layout = array_layout(self, class_argument(arguments));
    return layout == NULL ? VALUE_VOID : value_int((int32_t)layout->base_bytes);
}

BUILTIN(array_index_scale) {
    const struct layout *layout = array_layout(self, class_argument(arguments));
    return layout == NULL ? VALUE_VOID : value_int(1 << layout->element_shift);
}

BUILTIN(should_be_initialized) {
    return value_int(!class_is_initialized(class_argument(arguments)));
}

BUILTIN(ensure_initialized) {
    return value_int(class_initialize(self, class_argument(arguments)));
}

BUILTIN(allocate_instance) {
    if (arguments[1].ref != 0)
        return value_object(instance_new_unconstructed(self, class_argument(arguments)));
    throw_plain(self, EXC_NULL_POINTER);
    return VALUE_VOID;
}

/* (name, bytes, offset, length, loader, protectionDomain) */
BUILTIN(define_class) {
    struct object *array = ref_decode(arguments[2].ref);
    int32_t first = arguments[3].i, length_bytes = arguments[4].i;
    if (first < 0 || length_bytes < 0 || (int64_t)first + length_bytes > array_length(array)) {
        throw_plain(self, EXC_ARRAY_INDEX);
        return VALUE_VOID;
    }
    SCOPED_FREE uint8_t *bytes = memory_new((size_t)length_bytes + 1);
    memcpy(bytes, (char *)array_elements(layout_of(layout_table, array), array) + first, length_bytes);
    SCOPED_FREE char *name = string_to_utf8(&self->mutator, ref_decode(arguments[1].ref));
    if (name != NULL)
        text_replace(name, '.', '/');
    struct definition definition = {
        .loader = loader_of(&self->mutator, ref_decode(arguments[5].ref)),
        .name = name,
        .bytes = bytes,
        .length_bytes = length_bytes,
        .protection_domain = handle_of(&arguments[6]),
    };
    struct class *class = class_define(self, &definition);
    return class == NULL ? VALUE_VOID : value_object(class_mirror(class));
}

BUILTIN(throw_exception) {
    if (arguments[1].ref == 0)
        throw_plain(self, EXC_NULL_POINTER);
    else
        throw_object(self, ref_decode(arguments[1].ref));
    return VALUE_VOID;
}
