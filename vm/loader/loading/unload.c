/* Unloading. A class or a loader is dead when a trace has cleared its ROOT_CLASS slot; registry.h lists the edges that
 * keep it alive. Freeing a class's memory costs about as much as parsing it, so unloading leaves that to the
 * definitions that follow, and frees only what is still left from the time before. */
#include "vm/loader/loading/unload.h"

#include "vm/base/log.h"
#include "vm/heap/heap.h"
#include "vm/heap/roots.h"
#include "vm/loader/loading/constraints.h"
#include "vm/loader/loading/construct.h"
#include "vm/loader/options.h"
#include "vm/loader/resolving/constants.h"
#include "vm/model/metaspace.h"
#include "vm/runtime/exceptions.h"

#include <sys/param.h>

/* Enough that the threads which have all passed the check still each find their indices. */
enum { SPARE_INDEX_COUNT = 1 << 16 };
enum { FREES_AT_ONCE = 16 };

static VECTOR(struct class *) retired_classes; /* under the loaders' lock */

/* The unloadable metadata that survived the last collection. Relaxed: it only times the next. */
static size_t surviving_bytes;

static bool is_dead_module(struct map_entry *entry) {
    return ((const struct module *)entry->key)->loader->is_dead;
}

static void purge_module_edges(struct loader *loader) {
    MAP_FOR_EACH (entry, &loader->modules)
        map_remove_if(&((struct module *)entry->value)->reads, is_dead_module);
    MAP_FOR_EACH (entry, &loader->packages)
        map_remove_if(&((struct package *)entry->value)->exports, is_dead_module);
}

static void loader_free(struct loader *loader) {
    MAP_FOR_EACH (entry, &loader->packages) {
        struct package *package = entry->value;
        symbol_release(package->name);
        map_free(&package->exports);
        free(package);
    }
    MAP_FOR_EACH (entry, &loader->modules) {
        struct module *module = entry->value;
        symbol_release(module->name);
        root_free(module->object);
        map_free(&module->reads);
        free(module->version);
        free(module->location);
        free(module);
    }
    map_free(&loader->classes);
    map_free(&loader->packages);
    map_free(&loader->modules);
    map_free(&loader->kept_loaders);
    map_free(&loader->approvals);
    root_free(loader->object);
    free(loader);
}

static void mark_dead_loaders(void) {
    bool is_purge_needed = false;
    for (size_t i = 0; i < registry.loaders.count; i++) {
        struct loader *loader = registry.loaders.items[i];
        loader->is_dead = loader_has_died(loader);
        is_purge_needed |= loader->is_dead && loader->is_referred_to;
    }
    if (!is_purge_needed)
        return;
    constraints_purge();
    for (size_t i = 0; i < registry.loaders.count; i++)
        if (!registry.loaders.items[i]->is_dead)
            purge_module_edges(registry.loaders.items[i]);
}

static void free_dead_loaders(void) {
    size_t kept_count = 0;
    for (size_t i = 0; i < registry.loaders.count; i++) {
        struct loader *loader = registry.loaders.items[i];
        if (loader->is_dead)
            loader_free(loader);
        else
            registry.loaders.items[kept_count++] = loader;
    }
    registry.loaders.count = kept_count;
}

/* False if none is left. */
static bool free_some_retired_classes(void) {
    LOADERS_LOCKED;
    for (size_t count = FREES_AT_ONCE; count > 0 && retired_classes.count > 0; count--) {
        struct class *class = retired_classes.items[--retired_classes.count];
        resolution_errors_free(class);
        class_free(class);
    }
    return retired_classes.count > 0;
}

static void retire_dead_classes(void) {
    size_t kept_count = 0;
    for (size_t i = 0; i < registry.unloadable_classes.count; i++) {
        struct class *class = registry.unloadable_classes.items[i];
        if (root_peek(class->mirror) != 0) {
            registry.unloadable_classes.items[kept_count++] = class;
            continue;
        }
        if (class->is_published && class->file != NULL) {
            registry.unloaded_count++;
            log_line("class+unload", "unloading class %s 0x%016tx", class->external_name, (uintptr_t) class);
        }
        ASSERT(class->is_unloadable && class->state != CLASS_INITIALIZING);
        root_free(class->mirror);
        class_retire(class);
        VECTOR_PUSH(&retired_classes, class);
    }
    registry.unloadable_classes.count = kept_count;
}

static void note_survivors(void) {
    __atomic_store_n(&surviving_bytes, metaspace_usage().unloadable_bytes, __ATOMIC_RELAXED);
}

static void unload(void) {
    while (free_some_retired_classes())
        continue;
    LOADERS_LOCKED;
    class_indices_recycle();
    mark_dead_loaders();
    retire_dead_classes();
    free_dead_loaders();
    note_survivors();
}

void unloading_initialize(void) {
    static struct root_provider provider = {.unload = unload};
    root_provider_register(&provider);
}

static bool fits(struct metaspace_usage usage) {
    return usage.charged_bytes < loader_options.max_metaspace_bytes && usage.free_index_count > SPARE_INDEX_COUNT;
}

bool metaspace_make_room(struct thread *self) {
    free_some_retired_classes();
    /* Only unloadable metadata counts towards a collection, since no other can be freed. It may double in between, and
     * once more while a concurrent cycle is on its way. */
    struct metaspace_usage usage = metaspace_usage();
    size_t due_bytes = MAX(loader_options.metaspace_bytes, 2 * __atomic_load_n(&surviving_bytes, __ATOMIC_RELAXED));
    if (fits(usage) &&
        (usage.unloadable_bytes <= due_bytes || (usage.unloadable_bytes / 2 <= due_bytes && heap_request_cycle())))
        return true;
    if (known.exceptions[EXC_OUT_OF_MEMORY] == NULL || !java_base_is_defined())
        refuse("the VM cannot start in -XX:MaxMetaspaceSize=%ju; raise it",
               (uintmax_t)loader_options.max_metaspace_bytes);
    heap_collect(self, "Metadata GC Threshold");
    note_survivors(); /* For a collector that never unloads. */
    if (fits(metaspace_usage()))
        return true;
    heap_collect_with_effort(self, EFFORT_LAST_RESORT, "Metadata GC Clear Soft References");
    if (fits(metaspace_usage()))
        return true;
    throw_out_of_memory(self, "Metaspace");
    return false;
}

struct class_statistics class_statistics(void) {
    struct metaspace_usage usage = metaspace_usage();
    uint64_t limit_bytes = loader_options.max_metaspace_bytes;
    LOADERS_LOCKED;
    /* The last class to be let in may have passed the limit. */
    return (struct class_statistics){.loaded_count = registry.loaded_count,
                                     .unloaded_count = registry.unloaded_count,
                                     .metadata_bytes = usage.used_bytes,
                                     .metaspace_bytes =
                                         usage.charged_bytes < limit_bytes ? usage.charged_bytes : limit_bytes,
                                     .metaspace_limit_bytes = limit_bytes};
}
