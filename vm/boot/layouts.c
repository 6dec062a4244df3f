/* A row for each field and each gap, so that every byte of an instance is accounted for. */
#include "vm/boot/layouts.h"

#include "vm/base/memory.h"
#include "vm/base/text.h"
#include "vm/heap/access.h"
#include "vm/loader/loading/load.h"
#include "vm/runtime/exceptions.h"

#include <stdio.h>

static const char *layout_names;

const struct flag layout_flags[] = {
    {"PrintClassLayout", FLAG_TEXT, &layout_names,
     "print where each field lies in instances of these classes, named between commas"},
    {NULL},
};

static const struct field *field_at(const struct class *class, uint32_t offset_bytes) {
    for (; class != NULL; class = class->super)
        for (const struct field *field = class->fields; field < class->fields + class->field_count; field++)
            if (!(field->access & ACC_STATIC) && field->offset_bytes == offset_bytes)
                return field;
    return NULL;
}

static void print_row(uint32_t offset_bytes, uint32_t size_bytes, const char *content) {
    printf("  %6u %5u  %s\n", offset_bytes, size_bytes, content);
}

static void print_layout(const struct class *class) {
    printf("%s: %u bytes\n  offset  size\n", class->external_name, class->instance_bytes);
    print_row(offsetof(struct object, status), sizeof(uint32_t), "(header: class, age, collector's bits, lock)");
    print_row(offsetof(struct object, hash), sizeof(uint32_t), "(header: identity hash)");
    for (uint32_t offset = sizeof(struct object), size; offset < class->instance_bytes; offset += size) {
        const struct field *field = field_at(class, offset);
        if (field == NULL) {
            for (size = 1; offset + size < class->instance_bytes && field_at(class, offset + size) == NULL;)
                size++;
            print_row(offset, size, "(no Java field)");
            continue;
        }
        size = 1U << type_size_shift(field->type);
        SCOPED_FREE char *type = descriptor_source_name(field->descriptor->text);
        SCOPED_FREE char *content = text_format("%s %s.%s", type, field->holder->external_name, field->name->text);
        print_row(offset, size, content);
    }
}

void layouts_print(struct thread *self) {
    SCOPED_FREE char *names = layout_names == NULL ? NULL : text_format("%s", layout_names);
    for (char *rest = names; rest != NULL;) {
        const char *given = strsep(&rest, ",");
        SCOPED_FREE char *internal = text_replace(text_format("%s", given), '.', '/');
        SCOPED_SYMBOL name = symbol_of(internal);
        struct object *loader =
            field_load_ref(&self->mutator, thread_java_object(self), known.thread_context_loader_offset);
        const struct class *class = class_for_name(self, loader_of(&self->mutator, loader), name);
        if (class == NULL)
            refuse("-XX:PrintClassLayout: cannot load '%s' (%s); give a full name, as in java.util.HashMap$Node", given,
                   object_class(exception_take(self))->external_name);
        if (class->file == NULL || class_is_interface(class))
            refuse("-XX:PrintClassLayout: '%s' is an array or an interface, and has no fields to lay out", given);
        print_layout(class);
    }
    fflush(stdout);
}
