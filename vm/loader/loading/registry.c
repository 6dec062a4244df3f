/* The registry of loaders and classes, and the lock that guards it. */
#include "vm/loader/loading/registry.h"

#include "vm/heap/access.h"
#include "vm/heap/roots.h"
#include "vm/loader/options.h"
#include "vm/runtime/objects.h"

struct registry registry;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct loader boot = {
    .resolver = &boot, .is_built_in = true, .is_permanent = true, .unnamed = {.loader = &boot, .is_open = true}};

static _Thread_local bool holds_lock; /* for assertions */

void loaders_lock(void) {
    ASSERT(!holds_lock);
    pthread_mutex_lock(&lock);
    holds_lock = true;
}

void loaders_unlock(void) {
    ASSERT(holds_lock);
    holds_lock = false;
    pthread_mutex_unlock(&lock);
}

bool loaders_are_locked(void) {
    return holds_lock;
}

void registry_initialize(void) {
    VECTOR_PUSH(&registry.loaders, &boot);
    registry.java_base = (struct module){.name = symbol_of("java.base"), .loader = &boot};
}

struct loader *boot_loader(void) {
    return &boot;
}

static struct loader *loader_new(struct mutator *mutator, struct object *object, struct loader **slot) {
    const struct class *class = object_class(object);
    struct loader *parent = class == known.reflection_loader_class
                                ? loader_of(mutator, field_load_ref(mutator, object, known.loader_parent_offset))
                                : NULL;
    LOADERS_LOCKED;
    if (*slot != NULL)
        return *slot;
    struct loader *loader = memory_new(sizeof *loader);
    loader->resolver = parent == NULL ? loader : parent;
    loader->is_platform = class == known.platform_loader_class;
    loader->is_built_in = loader->is_platform || class == known.application_loader_class;
    loader->is_permanent = loader->is_built_in || !loader_options.unload_classes;
    loader->object = root_new(loader->is_permanent ? ROOT_STRONG : ROOT_CLASS, object);
    loader->unnamed = (struct module){.loader = loader, .is_open = true};
    VECTOR_PUSH(&registry.loaders, loader);
    /* Release: pairs with the acquire in loader_of. */
    __atomic_store_n(slot, loader, __ATOMIC_RELEASE);
    return loader;
}

struct loader *loader_of(struct mutator *mutator, struct object *loader_object) {
    if (loader_object == NULL)
        return &boot;
    struct loader **slot = &FIELD_AT(struct loader *, loader_object, known.loader_pointer_offset);
    struct loader *loader = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    return loader != NULL ? loader : loader_new(mutator, loader_object, slot);
}

struct object *loader_object(const struct loader *loader) {
    return loader->object == NULL ? NULL : root_load(loader->object);
}

bool loader_keep(struct thread *self, struct loader *loader, struct handle object) {
    if (loader->is_permanent) {
        root_new(ROOT_STRONG, handle_get(object));
        return true;
    }
    struct object *cell = array_new(self, known.arrays[TYPE_REF], 2);
    if (cell == NULL)
        return false;
    struct mutator *mutator = &self->mutator;
    LOADERS_LOCKED;
    array_store_ref(mutator, cell, 0, handle_get(object));
    array_store_ref(mutator, cell, 1, field_load_ref(mutator, loader_object(loader), known.loader_kept_offset));
    field_store_ref(mutator, loader_object(loader), known.loader_kept_offset, cell);
    return true;
}

struct class *class_find_loaded(struct loader *loader, const struct symbol *name) {
    LOADERS_LOCKED;
    return map_get(&loader->classes, name);
}

void classes_visit(void (*visit)(void *context, struct class *class), void *context) {
    LOADERS_LOCKED;
    for (size_t i = 0; i < registry.permanent_classes.count; i++)
        visit(context, registry.permanent_classes.items[i]);
    for (size_t i = 0; i < registry.unloadable_classes.count; i++) {
        struct class *class = registry.unloadable_classes.items[i];
        if (class->is_published && root_peek(class->mirror) != 0) /* One that has lost it is being unloaded. */
            visit(context, class);
    }
}

struct package *package_add(struct module *module, const struct symbol *name) {
    ASSERT(loaders_are_locked());
    struct package *package = memory_new(sizeof *package);
    *package = (struct package){.name = symbol_retain(name), .module = module};
    map_put(&module->loader->packages, name, package);
    return package;
}

const struct symbol *package_name_of(const struct symbol *class_name) {
    const char *slash = memrchr(class_name->text, '/', class_name->length);
    return symbol_intern(class_name->text, slash == NULL ? 0 : (size_t)(slash - class_name->text));
}

struct package *package_of(struct loader *loader, const struct symbol *class_name) {
    SCOPED_SYMBOL name = package_name_of(class_name);
    LOADERS_LOCKED;
    struct package *package = map_get(&loader->packages, name);
    if (package != NULL)
        return package;
    return package_add(loader == &boot && !java_base_is_defined() ? &registry.java_base : &loader->unnamed, name);
}

struct object *module_object(struct mutator *mutator, const struct module *module) {
    if (module->object != NULL)
        return root_load(module->object);
    if (module->loader == &boot)
        return NULL;
    return field_load_ref(mutator, loader_object(module->loader), known.loader_unnamed_module_offset);
}
