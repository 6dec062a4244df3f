/* A class file's attributes as reflection reads them. */
#ifndef VM_NATIVES_REFLECT_ATTRIBUTES_H
#define VM_NATIVES_REFLECT_ATTRIBUTES_H

#include "vm/model/class.h"
#include "vm/thread/thread.h"

/* A byte[] and an interned String. Each is null for an absent attribute, so check for an exception. */
struct object *attribute_bytes(struct thread *self, struct span attribute);
struct object *attribute_string(struct thread *self, const struct symbol *text);

/* For an index that the parser has not checked. Throws IllegalArgumentException unless its tag is in the set. */
#define TAG_BIT(tag) (1U << (tag))
MUST_CHECK bool pool_check_index(struct thread *self, const struct classfile *file, int32_t index, uint32_t tag_set);

#endif
