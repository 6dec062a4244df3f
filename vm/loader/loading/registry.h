/* The VM's records of class loaders, and of their modules and packages.
 *
 * What keeps what alive. A permanent loader (a built-in one, as a rule) has its objects in strong roots. All else
 * hangs on ROOT_CLASS slots, and on these edges in the heap:
 *     an instance     -> its class's mirror (layout.holder)
 *     a mirror        -> its loader, its array's mirror, its component's, and a hidden class's nest host
 *     a loader        -> its classes' mirrors (`classes`, chained through each mirror's `kept`)
 *     a loader        -> its named modules, and the loaders of the classes it has initiated (`kept`)
 * A class reaches its supertypes and all that it resolves through the last, since its loader initiated them. */
#ifndef VM_LOADER_LOADING_REGISTRY_H
#define VM_LOADER_LOADING_REGISTRY_H

#include "vm/base/text.h"
#include "vm/base/vector.h"
#include "vm/loader/loading/load.h"
#include "vm/model/module.h"
#include "vm/runtime/exceptions.h"

struct loader {
    narrow_ref *object;      /* a root; NULL for the boot loader */
    struct loader *resolver; /* itself, but reflection's loaders resolve names through their parents */
    bool is_built_in;        /* the boot, platform or application loader */
    bool is_permanent;
    bool is_platform;
    bool is_referred_to;     /* by a loader constraint, or by another module's reads or exports */
    bool is_dead;            /* only while classes are being unloaded */
    struct map classes;      /* by name: those it has defined or initiated, but for arrays and hidden classes */
    struct map packages;     /* by name */
    struct map modules;      /* by name */
    struct map kept_loaders; /* a set */
    struct map approvals;    /* by class: see access_control.c */
    struct module unnamed;
    struct load_request *requests; /* guarded by the monitor of `object` */
};

/* A trace has found it dead. Its records stay until it is unloaded, which may happen while the program runs. */
static inline bool loader_has_died(const struct loader *loader) {
    return !loader->is_permanent && root_peek(loader->object) == 0;
}

struct registry {
    VECTOR(struct loader *) loaders;
    VECTOR(struct class *) permanent_classes, unloadable_classes;
    uint64_t loaded_count, unloaded_count;
    struct module java_base;
};

extern struct registry registry;

/* The loaders' lock guards the registry and every record above. It is never held across a safepoint. */
void loaders_lock(void);
void loaders_unlock(void);
bool loaders_are_locked(void); /* by this thread */

static inline void loaders_unlock_scoped(__attribute__((unused)) const bool *guard) {
    loaders_unlock();
}
/* Holds the lock until the end of the block. */
#define LOADERS_LOCKED __attribute__((cleanup(loaders_unlock_scoped), unused)) const bool guard = (loaders_lock(), true)

void registry_initialize(void);
/* Makes `object` live as long as the loader. False if it has thrown. */
MUST_CHECK bool loader_keep(struct thread *self, struct loader *loader, struct handle object);

/* Under the lock. */
struct package *package_add(struct module *module, const struct symbol *name);

const struct symbol *package_name_of(const struct symbol *class_name); /* counts a use */
/* A package that no module has claimed joins the loader's unnamed module. */
struct package *package_of(struct loader *loader, const struct symbol *class_name);
struct object *module_object(struct mutator *mutator, const struct module *module); /* NULL early in start-up */

static inline bool java_base_is_defined(void) {
    return registry.java_base.object != NULL;
}

static inline bool loader_is_privileged(const struct loader *loader) {
    return loader == boot_loader() || loader->is_platform;
}

/* Only a privileged loader may define such a class. */
static inline bool name_is_reserved(const char *name) {
    return strncmp(name, "java/", strlen("java/")) == 0;
}

/* For free(). */
static inline char *name_with_dots(const struct symbol *name) {
    return text_replace(text_format("%s", name->text), '/', '.');
}

#endif
