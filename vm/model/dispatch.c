/* Building vtables, and growing the caches for interface calls. */
#include "vm/model/dispatch.h"

#include "vm/base/fatal.h"

static const union {
    struct dispatch_cache cache;
    char one_unused_entry[sizeof(struct dispatch_cache) + sizeof(struct dispatch_entry)];
} empty;

const struct dispatch_cache *const dispatch_cache_empty = &empty.cache;

static void cache_insert(struct dispatch_cache *cache, const struct method *declared, struct method *selected) {
    ASSERT(2 * (cache->count + 1) <= cache->mask + 1 && selected != NULL);
    uintptr_t hash = dispatch_hash(declared);
    while (cache->entries[hash & cache->mask].declared != NULL)
        hash++;
    struct dispatch_entry *entry = &cache->entries[hash & cache->mask];
    entry->selected = selected;
    /* Release: pairs with the acquire in dispatch_cached. */
    __atomic_store_n(&entry->declared, declared, __ATOMIC_RELEASE);
    cache->count++;
}

void dispatch_cache_add(struct class *receiver, const struct method *declared, struct method *selected) {
    if (dispatch_cached(receiver, declared, dispatch_hash(declared)) != NULL)
        return;
    struct dispatch_cache *cache = (struct dispatch_cache *)receiver->dispatch_cache;
    if (2 * (cache->count + 1) > cache->mask + 1) {
        /* Other threads may be probing the old cache, so it stays until the class goes. */
        const struct dispatch_cache *old = cache;
        uintptr_t capacity = 4 * (old->mask + 1);
        cache = class_metadata_new(receiver, sizeof *cache + capacity * sizeof *cache->entries);
        cache->mask = capacity - 1;
        for (uintptr_t i = 0; i <= old->mask; i++)
            if (old->entries[i].declared != NULL)
                cache_insert(cache, old->entries[i].declared, old->entries[i].selected);
        __atomic_store_n(&receiver->dispatch_cache, cache, __ATOMIC_RELEASE);
    }
    cache_insert(cache, declared, selected);
}

/* Overriding is transitive (JVMS 5.4.5): it is enough to override any method that has held the slot. Classes from
 * before Java 7 get the rule of their day. */
static bool slot_is_open_to(const struct class *class, uint32_t slot) {
    if (class->file->major < JAVA_7)
        return method_is_open_to(class->super->vtable[slot], class);
    for (const struct class *super = class->super; super != NULL && slot < super->vtable_length; super = super->super)
        if (method_is_open_to(super->vtable[slot], class))
            return true;
    return false;
}

static struct method *overrider(const struct class *class, uint32_t slot) {
    const struct method *inherited = class->super->vtable[slot];
    struct method *method = class_find_method(class, inherited->name, inherited->descriptor);
    return method != NULL && method_is_virtual(method) && slot_is_open_to(class, slot) ? method : NULL;
}

static bool is_package_private(const struct method *method) {
    return !(method->access & (ACC_PUBLIC | ACC_PROTECTED));
}

/* Calls of `method` may use the slot only if whatever overrides the slot also overrides `method`. */
static bool can_share_slot(const struct method *method, const struct method *inherited, uint32_t slot) {
    return !is_package_private(method) || (inherited->vtable_index == (int32_t)slot && is_package_private(inherited) &&
                                           inherited->holder->package == method->holder->package);
}

void vtable_build(struct class *class) {
    enum { UNASSIGNED = -3 };
    struct method *end = class->methods + class->method_count;
    bool is_interface = class_is_interface(class);
    uint32_t unassigned_count = 0;
    for (struct method *method = class->methods; method < end; method++) {
        if (!method_is_virtual(method) || (method->access | class->access) & ACC_FINAL) {
            method->vtable_index = VTABLE_DIRECT;
        } else if (is_interface) {
            method->vtable_index = VTABLE_INTERFACE;
        } else {
            method->vtable_index = UNASSIGNED;
            unassigned_count++;
        }
    }
    if (is_interface) {
        class->vtable = class->super->vtable;
        class->vtable_length = class->super->vtable_length;
        return;
    }

    uint32_t length = class->super == NULL ? 0 : class->super->vtable_length;
    class->vtable = ARENA_ARRAY(&class->arena, struct method *, length + unassigned_count);
    for (uint32_t slot = 0; slot < length; slot++) {
        struct method *inherited = class->super->vtable[slot];
        struct method *method = overrider(class, slot);
        class->vtable[slot] = method == NULL ? inherited : method;
        if (method == NULL)
            continue;
        /* Relaxed: only a hint. */
        __atomic_store_n(&inherited->is_overridden, true, __ATOMIC_RELAXED);
        if (method->vtable_index == UNASSIGNED && can_share_slot(method, inherited, slot))
            method->vtable_index = (int32_t)slot;
    }
    for (struct method *method = class->methods; method < end; method++) {
        if (method->vtable_index == UNASSIGNED) {
            method->vtable_index = (int32_t)length;
            class->vtable[length++] = method;
        }
    }
    ASSERT(length <= (class->super == NULL ? 0 : class->super->vtable_length) + unassigned_count);
    class->vtable_length = length;
}
