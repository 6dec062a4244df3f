/* System.arraycopy, with its checks in the specified order and HotSpot's messages. */
#include "vm/heap/access.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/objects.h"

static const char *element_name(const struct class *array_class) {
    return array_class->component->type == TYPE_REF ? "object array" : type_name(array_class->component->type);
}

static __attribute__((cold)) bool throw_wrong_type(struct thread *self, const struct class *from,
                                                   const struct class *to) {
    if (from->component == NULL)
        throw_new(self, EXC_ARRAY_STORE, "arraycopy: source type %s is not an array", from->external_name);
    else if (to->component == NULL)
        throw_new(self, EXC_ARRAY_STORE, "arraycopy: destination type %s is not an array", to->external_name);
    else
        throw_new(self, EXC_ARRAY_STORE, "arraycopy: type mismatch: can not copy %s[] into %s[]", element_name(from),
                  element_name(to));
    return false;
}

static void throw_bad_index(struct thread *self, const char *which, int64_t index, const struct object *array) {
    throw_new(self, EXC_ARRAY_INDEX, "arraycopy: %s index %ld out of bounds for %s[%u]", which, index,
              element_name(object_class(array)), array_length(array));
}

static __attribute__((cold)) bool throw_out_of_bounds(struct thread *self, const struct object *from,
                                                      int64_t from_index, const struct object *to, int64_t to_index,
                                                      int32_t count) {
    if (from_index < 0)
        throw_bad_index(self, "source", from_index, from);
    else if (to_index < 0)
        throw_bad_index(self, "destination", to_index, to);
    else if (count < 0)
        throw_new(self, EXC_ARRAY_INDEX, "arraycopy: length %d is negative", count);
    else if (from_index + count > array_length(from))
        throw_bad_index(self, "last source", from_index + count, from);
    else
        throw_bad_index(self, "last destination", to_index + count, to);
    return false;
}

static __attribute__((cold)) bool throw_wrong_element(struct thread *self, const struct class *from,
                                                      const struct class *to) {
    if (class_is_subtype(to, from))
        throw_new(self, EXC_ARRAY_STORE,
                  "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the "
                  "destination array, %s",
                  from->external_name, to->external_name);
    else
        throw_new(self, EXC_ARRAY_STORE, "arraycopy: type mismatch: can not copy %s[] into %s[]", from->external_name,
                  to->external_name);
    return false;
}

bool array_copy(struct thread *self, struct object *from, int32_t from_index, struct object *to, int32_t to_index,
                int32_t count) {
    if (UNLIKELY(from == NULL || to == NULL)) {
        throw_plain(self, EXC_NULL_POINTER);
        return false;
    }
    const struct layout *layout = layout_of(layout_table, from), *to_layout = layout_of(layout_table, to);
    if (UNLIKELY(!(layout->traits & to_layout->traits & (layout == to_layout ? LAYOUT_ARRAY : LAYOUT_REF_ARRAY))))
        return throw_wrong_type(self, object_class(from), object_class(to));
    if (UNLIKELY((from_index | to_index | count) < 0 || (uint32_t)from_index + (uint32_t)count > array_length(from) ||
                 (uint32_t)to_index + (uint32_t)count > array_length(to)))
        return throw_out_of_bounds(self, from, from_index, to, to_index, count);
    if (!(layout->traits & LAYOUT_REF_ARRAY)) {
        unsigned shift = layout->element_shift;
        memmove((char *)array_elements(layout, to) + ((size_t)to_index << shift),
                (char *)array_elements(layout, from) + ((size_t)from_index << shift), (size_t)count << shift);
        return true;
    }
    if (layout != to_layout && !class_is_subtype(object_class(from)->component, object_class(to)->component))
        return array_copy_storable_refs(&self->mutator, from, (size_t)from_index, to, (size_t)to_index,
                                        (size_t)count) ||
               throw_wrong_element(self, object_class(from)->component, object_class(to)->component);
    array_copy_refs(&self->mutator, from, (size_t)from_index, to, (size_t)to_index, (size_t)count);
    return true;
}
