/* Allocation with Java's errors, identity hashes, and values of any type. */
#include "vm/runtime/objects.h"

#include "vm/heap/access.h"
#include "vm/heap/heap.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/spare_errors.h"

enum { ARRAY_MAX_LENGTH = INT32_MAX - 2, BOX_VALUE_OFFSET = sizeof(struct object) };

static struct object *allocate(struct thread *self, uint32_t class_index, uint32_t length) {
    if (UNLIKELY(__atomic_load_n(&spare_errors_missing, __ATOMIC_RELAXED) != 0))
        spare_errors_replenish(self);
    struct object *object = heap_allocate(self, class_index, length);
    if (UNLIKELY(object == NULL))
        throw_heap_exhausted(self);
    return object;
}

struct object *instance_new(struct thread *self, struct class *class) {
    return allocate(self, class->index, 0);
}

struct object *array_new(struct thread *self, struct class *array_class, int32_t length) {
    if (UNLIKELY(length < 0)) {
        throw_new(self, EXC_NEGATIVE_ARRAY_SIZE, "%d", length);
        return NULL;
    }
    if (UNLIKELY(length > ARRAY_MAX_LENGTH)) {
        throw_out_of_memory(self, "Requested array size exceeds VM limit");
        return NULL;
    }
    return allocate(self, array_class->index, (uint32_t)length);
}

static struct object *nested_arrays_new(struct thread *self, struct class *array_class, const int32_t *lengths,
                                        unsigned count) {
    HANDLE_SCOPE(scope, &self->handles);
    struct handle array = handle_new(&scope, array_new(self, array_class, lengths[0]));
    if (handle_get(array) == NULL)
        return NULL;
    for (int32_t i = 0; count > 1 && i < lengths[0]; i++) {
        struct object *element = nested_arrays_new(self, array_class->component, lengths + 1, count - 1);
        if (element == NULL)
            return NULL;
        array_store_ref(&self->mutator, handle_get(array), (size_t)i, element);
    }
    return handle_get(array);
}

struct object *array_new_multi(struct thread *self, struct class *array_class, const int32_t *lengths, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        if (lengths[i] < 0) {
            throw_new(self, EXC_NEGATIVE_ARRAY_SIZE, "%d", lengths[i]);
            return NULL;
        }
    }
    return nested_arrays_new(self, array_class, lengths, count);
}

struct object *byte_array_from(struct thread *self, const void *bytes, size_t length_bytes) {
    struct object *array =
        array_new(self, known.arrays[TYPE_BYTE], length_bytes > INT32_MAX ? INT32_MAX : (int32_t)length_bytes);
    if (array != NULL && length_bytes != 0)
        memcpy((char *)array + ARRAY_WIDE_BASE_OFFSET, bytes, length_bytes);
    return array;
}

struct object *object_clone(struct thread *self, struct handle object) {
    struct class *class = object_class(handle_get(object));
    bool is_array = class->component != NULL;
    if (!is_array && (!class->is_cloneable || (layout_table[class->index].traits & LAYOUT_REFERENCE))) {
        throw_new(self, EXC_CLONE_NOT_SUPPORTED, "%s", class->external_name);
        return NULL;
    }
    struct object *copy = allocate(self, class->index, is_array ? array_length(handle_get(object)) : 0);
    if (copy == NULL)
        return NULL;
    object_copy_body(&self->mutator, handle_get(object), copy);
    if (!class->has_finalizer)
        return copy;
    HANDLE_SCOPE(scope, &self->handles);
    struct handle finalizable = handle_new(&scope, copy);
    object_register_finalizer(self, finalizable);
    return exception_pending(self) ? NULL : handle_get(finalizable);
}

void object_register_finalizer(struct thread *self, struct handle object) {
    CALL(self, known.finalizer_register_method, handle_value(object));
}

/* Marsaglia's xorshift, with a sequence for each thread. A program with one thread gets the same hashes in each run. */
static uint32_t next_hash(void) {
    static uint32_t seed_count;
    static __thread uint32_t state __attribute__((tls_model("initial-exec")));
    if (UNLIKELY(state == 0))
        state = __atomic_add_fetch(&seed_count, 1, __ATOMIC_RELAXED) * 0x9E3779B9U | 1;
    do {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
    } while (state >> 1 == 0);
    return state >> 1;
}

int32_t object_identity_hash(struct object *object) {
    /* Relaxed: the first hash to be installed wins, and it publishes nothing else. */
    uint32_t hash = __atomic_load_n(&object->hash, __ATOMIC_RELAXED);
    if (hash != 0)
        return (int32_t)hash;
    uint32_t fresh = next_hash();
    bool won = __atomic_compare_exchange_n(&object->hash, &hash, fresh, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return (int32_t)(won ? fresh : hash);
}

union value value_load(struct mutator *mutator, struct object *object, size_t offset_bytes, enum type type) {
    switch (type) {
    case TYPE_BOOLEAN:
        return value_int(FIELD_AT(uint8_t, object, offset_bytes));
    case TYPE_BYTE:
        return value_int(FIELD_AT(int8_t, object, offset_bytes));
    case TYPE_CHAR:
        return value_int(FIELD_AT(uint16_t, object, offset_bytes));
    case TYPE_SHORT:
        return value_int(FIELD_AT(int16_t, object, offset_bytes));
    case TYPE_INT:
    case TYPE_FLOAT:
        return value_int(FIELD_AT(int32_t, object, offset_bytes));
    case TYPE_LONG:
    case TYPE_DOUBLE:
        return value_long(FIELD_AT(int64_t, object, offset_bytes));
    default:
        return value_object(field_load_unknown_ref(mutator, object, offset_bytes));
    }
}

void value_store(struct mutator *mutator, struct object *object, size_t offset_bytes, enum type type,
                 union value value) {
    switch (type) {
    case TYPE_BOOLEAN:
        FIELD_AT(uint8_t, object, offset_bytes) = value.i & 1;
        break;
    case TYPE_BYTE:
        FIELD_AT(int8_t, object, offset_bytes) = (int8_t)value.i;
        break;
    case TYPE_CHAR:
    case TYPE_SHORT:
        FIELD_AT(int16_t, object, offset_bytes) = (int16_t)value.i;
        break;
    case TYPE_INT:
    case TYPE_FLOAT:
        FIELD_AT(int32_t, object, offset_bytes) = value.i;
        break;
    case TYPE_LONG:
    case TYPE_DOUBLE:
        FIELD_AT(int64_t, object, offset_bytes) = value.j;
        break;
    default:
        field_store_ref(mutator, object, offset_bytes, ref_decode(value.ref));
    }
}

struct object *box_new(struct thread *self, enum type type, union value value) {
    struct object *box = instance_new(self, known.boxes[type]);
    if (box != NULL)
        value_store(&self->mutator, box, BOX_VALUE_OFFSET, type, value);
    return box;
}

enum type box_open(struct object *object, union value *value) {
    const struct class *class = object == NULL ? NULL : object_class(object);
    for (enum type type = TYPE_LONG; class != NULL && type >= TYPE_BOOLEAN; type--) {
        if (class == known.boxes[type]) {
            *value = value_load(NULL, object, BOX_VALUE_OFFSET, type);
            return type;
        }
    }
    return TYPE_NONE;
}

struct class *mirror_class(const struct object *mirror) {
    return FIELD_AT(struct class *, mirror, known.class_pointer_offset);
}
