/* Building the objects that describe classes and members. */
#include "vm/loader/call_sites/member_objects.h"

#include "vm/loader/loading/load.h"
#include "vm/runtime/objects.h"

struct object *known_instance_new(struct thread *self, struct class **entry) {
    struct class *class = class_require_known(self, entry);
    return class == NULL ? NULL : instance_new(self, class);
}

struct object *known_array_new(struct thread *self, struct class **entry, size_t length) {
    struct class *element = *entry != NULL ? *entry : class_require_known(self, entry);
    struct class *class = element == NULL ? NULL : class_array_of(self, element);
    return class == NULL ? NULL : array_new(self, class, (int32_t)length);
}

struct object *mirror_array_new(struct thread *self, struct class *const *classes, size_t count) {
    struct object *array = known_array_new(self, &known.class_class, count);
    for (size_t i = 0; array != NULL && i < count; i++)
        array_store_ref(&self->mutator, array, i, class_mirror(classes[i]));
    return array;
}

struct object *type_mirror(struct thread *self, struct class *from, const char *descriptor, enum type_access access) {
    return mirror_or_null(type_load(self, from, descriptor, access));
}

struct object *parameter_mirrors(struct thread *self, struct class *from, const struct symbol *descriptor,
                                 enum type_access access) {
    HANDLE_SCOPE(scope, &self->handles);
    struct handle array =
        handle_new(&scope, known_array_new(self, &known.class_class, descriptor_parameter_count(descriptor->text)));
    if (exception_pending(self))
        return NULL;
    size_t position = 0;
    for (const char *p = descriptor->text + 1; *p != ')'; p = descriptor_skip(p))
        if (!fill_element(self, array, position++, type_mirror(self, from, p, access)))
            return NULL;
    return handle_get(array);
}
