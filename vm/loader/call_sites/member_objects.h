/* Building the objects that describe classes and members, for java.lang.invoke and core reflection alike.
 * NULL or false means that it has thrown. */
#ifndef VM_LOADER_CALL_SITES_MEMBER_OBJECTS_H
#define VM_LOADER_CALL_SITES_MEMBER_OBJECTS_H

#include "vm/heap/access.h"
#include "vm/library/fields.h"
#include "vm/loader/call_sites/signatures.h"
#include "vm/thread/thread.h"

/* These store `value` unless making it has thrown. They read the handle last, so that `value` can be a call that
 * allocates, and a chain of them joined by && stops at the first failure. */
MUST_CHECK static inline bool fill_field(struct thread *thread, struct handle object, size_t offset_bytes,
                                         const struct object *value) {
    if (exception_pending(thread))
        return false;
    field_store_ref(&thread->mutator, handle_get(object), offset_bytes, value);
    return true;
}

MUST_CHECK static inline bool fill_element(struct thread *thread, struct handle array, size_t index,
                                           const struct object *value) {
    return fill_field(thread, array, ARRAY_BASE_OFFSET + index * sizeof(narrow_ref), value);
}

static inline struct object *mirror_or_null(const struct class *class) {
    return class == NULL ? NULL : class_mirror(class);
}

/* `entry` is one of `known`'s, which is loaded and initialised first. No constructor runs. */
MUST_CHECK struct object *known_instance_new(struct thread *self, struct class **entry);
MUST_CHECK struct object *known_array_new(struct thread *self, struct class **entry, size_t length);

/* A Class[]. The caller keeps the classes loaded. */
MUST_CHECK struct object *mirror_array_new(struct thread *self, struct class *const *classes, size_t count);

/* The class of the type at `descriptor`, and the Class[] of a method's parameters, as `from` sees them. */
MUST_CHECK struct object *type_mirror(struct thread *self, struct class *from, const char *descriptor,
                                      enum type_access access);
MUST_CHECK struct object *parameter_mirrors(struct thread *self, struct class *from, const struct symbol *descriptor,
                                            enum type_access access);

#endif
