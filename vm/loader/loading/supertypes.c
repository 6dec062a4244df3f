/* Loading a new class's supertypes, and checking that it may have them. */
#include "vm/loader/loading/supertypes.h"

#include "vm/loader/loading/describe.h"
#include "vm/loader/loading/registry.h"
#include "vm/loader/resolving/access_control.h"
#include "vm/model/dispatch.h"
#include "vm/runtime/exceptions.h"

/* A class whose definition waits for a supertype to be loaded. */
struct pending_class {
    const struct thread *thread;
    const struct class_plan *plan;
    const struct symbol *awaited;
    struct pending_class *next;
};

static struct pending_class *pending; /* of all threads, newest first; under the loaders' lock */
static size_t pending_count;

/* Among this thread's own, or among those of the others. */
static const struct pending_class *find_pending(const struct thread *thread, bool is_own, const struct loader *loader,
                                                const struct symbol *name) {
    ASSERT(loaders_are_locked());
    const struct pending_class *entry = pending;
    while (entry != NULL &&
           ((entry->thread == thread) != is_own || entry->plan->loader != loader || entry->plan->name != name))
        entry = entry->next;
    return entry;
}

/* Returns NULL, or the name of a class that the wait would make its own supertype. A thread that is alone meets a class
 * that it is already defining, whether or not the loader could find that class. Threads that entered a cycle at
 * different classes would instead deadlock on the loader's locks for those names. */
static const struct symbol *pending_begin(struct pending_class *entry) {
    const struct class_plan *plan = entry->plan;
    LOADERS_LOCKED;
    bool is_repeated = find_pending(entry->thread, true, plan->loader, plan->name) != NULL;
    entry->next = pending;
    pending = entry;
    pending_count++;
    if (find_pending(entry->thread, true, plan->loader, entry->awaited) != NULL &&
        map_get(&plan->loader->classes, entry->awaited) == NULL)
        return entry->awaited;
    const struct pending_class *link = entry;
    for (size_t steps = 0; !is_repeated && steps < pending_count; steps++) {
        link = find_pending(entry->thread, false, plan->loader, link->awaited);
        if (link == NULL)
            break;
        is_repeated = find_pending(entry->thread, true, plan->loader, link->awaited) != NULL;
    }
    return is_repeated ? plan->name : NULL;
}

static void pending_end(const struct pending_class *entry) {
    LOADERS_LOCKED;
    struct pending_class **link = &pending;
    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    pending_count--;
}

static struct class *load_supertype(struct thread *self, const struct class_plan *plan, unsigned index) {
    struct pending_class entry = {self, plan, pool_text(plan->file, index)};
    struct class *class = NULL;
    const struct symbol *circular = pending_begin(&entry);
    if (circular == NULL)
        class = class_load(self, plan->loader, entry.awaited);
    else
        throw_new(self, EXC_CLASS_CIRCULARITY, "%s", circular->text);
    pending_end(&entry);
    return class;
}

bool supertypes_load(struct thread *self, struct class_plan *plan, struct class **interfaces) {
    const struct classfile *file = plan->file;
    for (unsigned i = 0; i < file->interfaces.count; i++) {
        interfaces[i] = load_supertype(self, plan, file->interfaces.indices[i]);
        if (interfaces[i] == NULL)
            return false;
        if (!class_is_interface(interfaces[i])) {
            SCOPED_FREE char *name = name_with_dots(plan->name);
            SCOPED_FREE char *origin = class_describe_origin(&self->mutator, interfaces[i], false);
            throw_new(self, EXC_INCOMPATIBLE_CLASS_CHANGE,
                      "class %s can not implement %s, because it is not an interface (%s)", name,
                      interfaces[i]->external_name, origin);
            return false;
        }
    }
    if (file->super_class == 0)
        return true;
    plan->super = load_supertype(self, plan, file->super_class);
    if (plan->super != NULL && class_is_interface(plan->super)) {
        SCOPED_FREE char *name = name_with_dots(plan->name);
        throw_new(self, EXC_INCOMPATIBLE_CLASS_CHANGE, "class %s has interface %s as super class", name,
                  plan->super->external_name);
        return false;
    }
    return plan->super != NULL;
}

static bool is_listed_in_seal(const struct class *class, const struct class *super) {
    const struct index_list *permitted = &super->file->permitted_subclasses;
    for (unsigned i = 0; i < permitted->count; i++)
        if (pool_text(super->file, permitted->indices[i]) == class->name)
            return true;
    return false;
}

static const char *module_name_of(const struct class *class) {
    const struct symbol *name = class->package->module->name;
    return name == NULL ? "unnamed module" : name->text;
}

/* Which rule of JVMS 5.3.5 keeps `class` from extending a sealed class, for free(); NULL if none does. */
static char *seal_refusal(struct mutator *mutator, const struct class *class, const struct class *super) {
    bool shares_module = super->package->module == class->package->module;
    if (shares_module && (class->access & ACC_PUBLIC || classes_share_package(class, super))) {
        if (is_listed_in_seal(class, super))
            return NULL;
        return text_format("Failed listed permitted subclass check: class %s is not a permitted subclass of %s",
                           class->external_name, super->external_name);
    }
    SCOPED_FREE char *loader = loader_describe(mutator, class->loader);
    SCOPED_FREE char *super_loader = loader_describe(mutator, super->loader);
    if (!shares_module)
        return text_format("Failed same module check: subclass %s is in module '%s' with loader %s, "
                           "and sealed class %s is in module '%s' with loader %s",
                           class->external_name, module_name_of(class), loader, super->external_name,
                           module_name_of(super), super_loader);
    SCOPED_FREE char *package = name_with_dots(class->package->name);
    SCOPED_FREE char *super_package = name_with_dots(super->package->name);
    return text_format("Failed same package check: non-public subclass %s is in package '%s' with classloader %s, "
                       "and sealed class %s is in package '%s' with classloader %s",
                       class->external_name, package, loader, super->external_name, super_package, super_loader);
}

static bool check_seal(struct thread *self, const struct class *class, const struct class *super) {
    if (super->file->permitted_subclasses.indices == NULL)
        return true;
    SCOPED_FREE char *refusal = seal_refusal(&self->mutator, class, super);
    if (refusal == NULL)
        return true;
    const char *act = !class_is_interface(super)  ? "inherit from sealed class"
                      : class_is_interface(class) ? "extend sealed interface"
                                                  : "implement sealed interface";
    if (jdk_release->explains_broken_seals)
        throw_new(self, EXC_INCOMPATIBLE_CLASS_CHANGE, "%s", refusal);
    else
        throw_new(self, EXC_INCOMPATIBLE_CLASS_CHANGE, "class %s cannot %s %s", class->external_name, act,
                  super->external_name);
    return false;
}

static bool check_access(struct thread *self, const struct class *class, const struct class *super) {
    if (class_is_accessible(class, super))
        return true;
    bool is_interface = class_is_interface(super);
    SCOPED_FREE char *reason = module_refusal(&self->mutator, class, super);
    SCOPED_FREE char *origins = classes_describe_origins(&self->mutator, class, super);
    if (reason != NULL)
        throw_new(self, EXC_ILLEGAL_ACCESS_ERROR, "%s check failed: %s",
                  is_interface ? "superinterface" : "superclass access", reason);
    else
        throw_new(self, EXC_ILLEGAL_ACCESS_ERROR, "class %s cannot access its %s %s (%s)", class->external_name,
                  is_interface                   ? "superinterface"
                  : super->access & ACC_ABSTRACT ? "abstract superclass"
                                                 : "superclass",
                  super->external_name, origins);
    return false;
}

static bool check_superclass(struct thread *self, const struct class *class) {
    const struct class *super = class->super;
    if (super->access & ACC_FINAL) {
        throw_new(self, EXC_INCOMPATIBLE_CLASS_CHANGE, "class %s cannot inherit from final class %s",
                  class->external_name, super->external_name);
        return false;
    }
    /* Such a class escapes every other check, so only the library's own loaders may define one. */
    if (super->is_magic_accessor && class->loader != boot_loader() && class->loader->resolver == class->loader) {
        SCOPED_FREE char *loader = loader_describe(&self->mutator, class->loader);
        throw_new(self, EXC_ILLEGAL_ACCESS_ERROR, "class %s loaded by %s cannot access %s superclass %s",
                  class->external_name, loader, known.magic_accessor_class->package->name->text, super->external_name);
        return false;
    }
    return check_seal(self, class, super) && check_access(self, class, super);
}

static bool check_final_methods(struct thread *self, const struct class *class) {
    for (const struct method *method = class->methods; method < class->methods + class->method_count; method++) {
        if (!method_is_virtual(method))
            continue;
        for (const struct class *super = class->super; super != NULL; super = super->super) {
            const struct method *inherited = class_find_method(super, method->name, method->descriptor);
            if (inherited != NULL && inherited->access & ACC_FINAL && method_is_virtual(inherited) &&
                method_is_open_to(inherited, class)) {
                throw_new(self, EXC_INCOMPATIBLE_CLASS_CHANGE, "class %s overrides final method %s.%s%s",
                          class->external_name, super->external_name, method->name->text, method->descriptor->text);
                return false;
            }
        }
    }
    return true;
}

bool supertypes_check(struct thread *self, struct class *class) {
    if (class->super == NULL)
        return true;
    if (!check_superclass(self, class))
        return false;
    for (uint32_t i = 0; i < class->direct_interface_count; i++)
        if (!check_seal(self, class, class->interfaces[i]) || !check_access(self, class, class->interfaces[i]))
            return false;
    return class->package->module == &registry.java_base || check_final_methods(self, class);
}
