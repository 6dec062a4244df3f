/* Accounting for class metadata, and the life of a class index: free, in use, retired, and free again. */
#include "vm/model/metaspace.h"

#include "vm/base/vector.h"

#include <pthread.h>

struct index_pool {
    VECTOR(uint32_t) free, retired;
};

/* Guards all below, and each class's arena. Never held across a safepoint. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t used_bytes, charged_bytes, unloadable_bytes;
static uint32_t index_end = CLASS_INDEX_FIRST;
static struct index_pool pools[2]; /* for classes, and for mirrors */

/* What a census finds as the class of a dead object that has outlasted its own. */
static struct class unloaded_class = {.external_name = "<unloaded>", .type = TYPE_REF};

static size_t whole_bytes(const struct class *class) {
    return class->arena.size_bytes + (class->file == NULL ? 0 : class->file->arena.size_bytes);
}

/* A little under the sizes of HotSpot's records, in any supported release. */
static size_t charge_bytes(const struct class *class) {
    enum { CLASS_BYTES = 440, METHOD_BYTES = 136, FIELD_BYTES = 4, CONSTANT_BYTES = 9 };
    size_t size_bytes = CLASS_BYTES + class->vtable_length * sizeof(void *);
    if (class->file == NULL)
        return size_bytes;
    if (class->is_of_boot_loader && !class->is_unloadable)
        return 0;
    size_bytes += (size_t) class->field_count * FIELD_BYTES + (size_t) class->file->constant_count * CONSTANT_BYTES;
    for (const struct method *method = class->methods; method < class->methods + class->method_count; method++)
        size_bytes += METHOD_BYTES + method->info->code_length + method->info->stack_map.length;
    return size_bytes;
}

static void count(const struct class *class, ptrdiff_t sign) {
    pthread_mutex_lock(&lock);
    used_bytes += sign * class->defined_bytes;
    charged_bytes += sign * charge_bytes(class);
    if (class->is_unloadable)
        unloadable_bytes += sign * whole_bytes(class);
    pthread_mutex_unlock(&lock);
}

void metaspace_add(struct class *class) {
    class->defined_bytes = whole_bytes(class);
    count(class, 1);
}

void metaspace_remove(const struct class *class) {
    count(class, -1);
}

struct metaspace_usage metaspace_usage(void) {
    pthread_mutex_lock(&lock);
    struct metaspace_usage usage = {.used_bytes = used_bytes,
                                    .charged_bytes = charged_bytes,
                                    .unloadable_bytes = unloadable_bytes,
                                    .free_index_count = CLASS_INDEX_LIMIT - index_end};
    size_t reusable = pools[0].free.count < pools[1].free.count ? pools[0].free.count : pools[1].free.count;
    usage.free_index_count += reusable;
    pthread_mutex_unlock(&lock);
    return usage;
}

void *class_metadata_new(struct class *class, size_t size_bytes) {
    pthread_mutex_lock(&lock);
    size_t before_bytes = class->arena.size_bytes;
    void *memory = arena_new(&class->arena, size_bytes);
    if (class->is_unloadable)
        unloadable_bytes += class->arena.size_bytes - before_bytes;
    pthread_mutex_unlock(&lock);
    return memory;
}

uint32_t class_index_new(struct class *class, bool is_for_mirror) {
    struct index_pool *pool = &pools[is_for_mirror];
    pthread_mutex_lock(&lock);
    uint32_t index = pool->free.count > 0 ? pool->free.items[--pool->free.count] : index_end++;
    CHECK(index < CLASS_INDEX_LIMIT);
    ASSERT(class_table[index] == NULL);
    class_table[index] = class;
    pthread_mutex_unlock(&lock);
    return index;
}

void class_index_retire(uint32_t index, bool is_for_mirror) {
    static const narrow_ref no_holder;
    if (!is_for_mirror) {
        class_table[index] = &unloaded_class;
        layout_table[index].holder = &no_holder;
    }
    VECTOR_PUSH(&pools[is_for_mirror].retired, index);
}

void class_indices_recycle(void) {
    pthread_mutex_lock(&lock);
    for (struct index_pool *pool = pools; pool < pools + COUNT_OF(pools); pool++) {
        while (pool->retired.count > 0) {
            uint32_t index = pool->retired.items[--pool->retired.count];
            free((void *)layout_table[index].far_masks);
            layout_table[index] = (struct layout){0};
            class_table[index] = NULL;
            VECTOR_PUSH(&pool->free, index);
        }
    }
    pthread_mutex_unlock(&lock);
}
