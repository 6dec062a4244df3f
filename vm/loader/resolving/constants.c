/* The constants that are objects, and the errors of entries that failed to resolve. */
#include "vm/loader/resolving/constants.h"

#include "vm/loader/call_sites/call_sites.h"
#include "vm/loader/linking/link.h"
#include "vm/loader/loading/registry.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/objects.h"
#include "vm/runtime/strings.h"

enum { FIRST_CAPACITY = 5 }; /* fills 32 bytes; doubling and adding 1 keeps the array free of padding */

uint32_t constants_add(struct thread *self, struct class *class, struct handle object) {
    struct mutator *mutator = &self->mutator;
    for (struct object *larger = NULL;;) {
        loaders_lock();
        struct object *array = field_load_ref(mutator, class_mirror(class), known.class_constants_offset);
        uint32_t capacity = array == NULL ? 0 : array_length(array);
        if (larger != NULL && array_length(larger) > capacity) {
            if (array != NULL)
                array_copy_refs(mutator, array, 0, larger, 0, capacity);
            /* Release: readers take no lock, and may use the new array for a position that they already know. */
            __atomic_thread_fence(__ATOMIC_RELEASE);
            field_store_ref(mutator, class_mirror(class), known.class_constants_offset, larger);
            array = larger;
            capacity = array_length(larger);
        }
        uint32_t position = class->constant_count + 1 < capacity ? ++class->constant_count : 0;
        if (position != 0)
            array_store_ref(mutator, array, position, handle_get(object));
        loaders_unlock();
        if (position != 0)
            return position;
        larger = array_new(self, known.arrays[TYPE_REF], capacity == 0 ? FIRST_CAPACITY : 2 * (int32_t)capacity + 1);
        if (larger == NULL)
            return 0;
    }
}

uint32_t resolved_constant(struct class *from, unsigned index) {
    /* Acquire: pairs with the exchange in resolve_constant. */
    return (uint32_t)(uintptr_t)__atomic_load_n(&from->resolved[index], __ATOMIC_ACQUIRE);
}

uint32_t resolve_constant(struct thread *self, struct class *from, unsigned index) {
    uint32_t position = resolved_constant(from, index);
    if (position != 0 || resolution_error_rethrow(self, from, index))
        return position;
    struct object *value = from->file->tags[index] == CONSTANT_STRING
                               ? string_intern_symbol(self, pool_text(from->file, index))
                               : invoke_constant_new(self, from, index);
    /* Threads may race to here. The first outcome stands for them all (JVMS 5.4.3). */
    if (exception_pending(self)) {
        position = resolved_constant(from, index);
        if (position != 0 && exception_is(self, EXC_LINKAGE)) {
            exception_take(self);
            return position;
        }
        resolution_error_record(self, from, index);
        return 0;
    }
    HANDLE_SCOPE(scope, &self->handles);
    position = constants_add(self, from, handle_new(&scope, value));
    if (position == 0 || resolution_error_rethrow(self, from, index))
        return 0;
    void *none = NULL;
    __atomic_compare_exchange_n(&from->resolved[index], &none, (void *)(uintptr_t)position, false, __ATOMIC_RELEASE,
                                __ATOMIC_RELAXED);
    return resolved_constant(from, index);
}

/* An error is kept as text, since the object's stack trace would keep other loaders' classes from being unloaded. */
struct kept_throwable {
    const struct symbol *class_name; /* NULL if there is no throwable */
    char *message;
};

struct kept_error {
    struct kept_throwable error, cause;
};

static struct kept_throwable throwable_keep(struct mutator *mutator, struct object *throwable) {
    struct object *message = field_load_ref(mutator, throwable, known.throwable_message_offset);
    return (struct kept_throwable){symbol_retain(object_class(throwable)->name), string_to_utf8(mutator, message)};
}

static const struct kept_error *error_for(const struct class *class, uint64_t key) {
    /* Relaxed: a thread that misses another's error only resolves the entry again. */
    if (LIKELY(__atomic_load_n(&class->resolution_errors.count, __ATOMIC_RELAXED) == 0))
        return NULL;
    LOADERS_LOCKED;
    return map_get(&class->resolution_errors, (const void *)key);
}

bool resolution_error_is_kept(const struct class *class, uint64_t key) {
    return error_for(class, key) != NULL;
}

void resolution_error_record(struct thread *self, struct class *class, uint64_t key) {
    if (!exception_is(self, EXC_LINKAGE))
        return;
    LOADERS_LOCKED;
    if (map_get(&class->resolution_errors, (const void *)key) != NULL)
        return;
    struct object *error = exception_peek(self);
    struct object *cause = field_load_ref(&self->mutator, error, known.throwable_cause_offset);
    struct kept_error *kept = memory_new(sizeof *kept);
    kept->error = throwable_keep(&self->mutator, error);
    if (kept->error.message == NULL && key <= UINT16_MAX && pool_tag(class->file, key) == CONSTANT_DYNAMIC)
        kept->error.message = text_format("%s", pool_member_name(class->file, key)->text);
    if (cause != NULL && cause != error)
        kept->cause = throwable_keep(&self->mutator, cause);
    map_put(&class->resolution_errors, (const void *)key, kept);
}

/* False if it throws something else, as when the loader cannot see the throwable's class. */
static bool throw_again(struct thread *self, struct loader *loader, struct kept_throwable kept, struct handle cause) {
    struct class *class = class_load(self, loader, kept.class_name);
    if (class == NULL || !class_initialize(self, class))
        return false;
    if (!class_is_subtype(class, known.throwable_class))
        return false;
    throw_instance(self, class, kept.message, cause);
    return object_class(exception_peek(self)) == class;
}

bool resolution_error_rethrow(struct thread *self, struct class *class, uint64_t key) {
    const struct kept_error *kept = error_for(class, key);
    if (kept == NULL)
        return false;
    HANDLE_SCOPE(scope, &self->handles);
    struct handle cause = NULL_HANDLE;
    if (kept->cause.class_name != NULL) {
        bool is_same = throw_again(self, class->loader, kept->cause, NULL_HANDLE);
        cause = handle_new(&scope, is_same ? exception_take(self) : NULL);
        exception_discard(self);
    }
    if (!throw_again(self, class->loader, kept->error, cause) && !exception_pending(self))
        throw_instance(self, known.exceptions[EXC_LINKAGE], kept->error.message, cause);
    return true;
}

void resolution_errors_free(struct class *class) {
    MAP_FOR_EACH (entry, &class->resolution_errors) {
        struct kept_error *kept = entry->value;
        symbol_release(kept->error.class_name);
        symbol_release(kept->cause.class_name);
        free(kept->error.message);
        free(kept->cause.message);
        free(kept);
    }
    map_free(&class->resolution_errors);
}
