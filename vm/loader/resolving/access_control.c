/* Access to classes and members (JVMS 5.4.4). */
#include "vm/loader/resolving/access_control.h"

#include "vm/heap/access.h"
#include "vm/loader/loading/describe.h"
#include "vm/loader/loading/registry.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/objects.h"
#include "vm/runtime/strings.h"

static bool set_has(const struct map *set, const struct module *module) {
    LOADERS_LOCKED;
    return map_get(set, module) != NULL;
}

/* These two read flags without the lock: a flag is only ever set, and Java orders that before the use. */
static bool module_reads(const struct module *from, const struct module *module) {
    return from->name == NULL || module == &registry.java_base || (module->name == NULL && from->reads_all_unnamed) ||
           set_has(&from->reads, module);
}

static bool package_is_exported_to(const struct package *package, const struct module *module) {
    return package->is_exported || package->module->is_open ||
           (module->name == NULL && package->is_exported_to_unnamed) || set_has(&package->exports, module);
}

bool class_is_accessible(const struct class *from, const struct class *class) {
    if (classes_share_package(from, class) || from->is_magic_accessor)
        return true;
    if (!(class->access & ACC_PUBLIC))
        return false;
    const struct module *module = from->package->module;
    return module == class->package->module ||
           (module_reads(module, class->package->module) && package_is_exported_to(class->package, module));
}

static char *module_title(struct mutator *mutator, const struct module *module) {
    if (module->name != NULL)
        return text_format("module %s", module->name->text);
    struct object *object = module_object(mutator, module);
    return text_format("unnamed module @0x%08x", object == NULL ? 0 : (unsigned)object_identity_hash(object));
}

static const struct class *element_of(const struct class *class) {
    while (class->component != NULL)
        class = class->component;
    return class;
}

char *module_refusal(struct mutator *mutator, const struct class *from, const struct class *class) {
    if (!(class->access & ACC_PUBLIC))
        return NULL;
    SCOPED_FREE char *user = module_title(mutator, from->package->module);
    SCOPED_FREE char *owner = module_title(mutator, class->package->module);
    SCOPED_FREE char *package = name_with_dots(class->package->name);
    SCOPED_FREE char *reason = module_reads(from->package->module, class->package->module)
                                   ? text_format("%s does not export %s to %s", owner, package, user)
                                   : text_format("%s does not read %s", user, owner);
    return text_format("class %s (in %s) cannot access class %s (in %s) because %s", from->external_name, user,
                       class->external_name, owner, reason);
}

bool class_check_access(struct thread *self, struct class *from, struct class *class) {
    if (class_is_accessible(from, class))
        return true;
    const struct class *element = element_of(class);
    SCOPED_FREE char *reason = module_refusal(&self->mutator, from, element);
    SCOPED_FREE char *origins = classes_describe_origins(&self->mutator, element, from);
    if (reason != NULL)
        throw_new(self, EXC_ILLEGAL_ACCESS_ERROR, "%s", reason);
    else
        throw_new(self, EXC_ILLEGAL_ACCESS_ERROR, "failed to access class %s from class %s (%s)",
                  element->external_name, from->external_name, origins);
    return false;
}

static struct object *domain_of(struct mutator *mutator, const struct class *class) {
    return field_load_ref(mutator, class_mirror(class), known.class_protection_domain_offset);
}

/* The security manager let `user` at a class. As on HotSpot, that holds for all its loader's classes in its protection
 * domain. Objects move, so a class stands for the domain. */
struct approval {
    const struct class *user;
    struct approval *next;
};

static bool is_approved(struct mutator *mutator, const struct class *from, const struct class *class) {
    LOADERS_LOCKED;
    const struct approval *approval = map_get(&from->loader->approvals, class);
    while (approval != NULL && domain_of(mutator, approval->user) != domain_of(mutator, from))
        approval = approval->next;
    return approval != NULL;
}

static void approve(struct class *from, const struct class *class) {
    if (!from->dies_with_loader)
        return;
    struct approval *approval = class_metadata_new(from, sizeof *approval);
    LOADERS_LOCKED;
    *approval = (struct approval){from, map_get(&from->loader->approvals, class)};
    map_put(&from->loader->approvals, class, approval);
}

bool class_check_package_access(struct thread *self, struct class *from, const struct class *class) {
    if (from->loader == boot_loader() || from == class || known.loader_check_package_access_method == NULL ||
        LIKELY(FIELD_AT(narrow_ref, class_mirror(known.system_class), known.system_security_manager_offset) == 0))
        return true;
    if (self == NULL)
        return false;
    class = element_of(class);
    struct object *domain = domain_of(&self->mutator, from);
    /* Classes of one protection domain may always see each other. */
    if (domain == NULL || class->type != TYPE_REF || domain == domain_of(&self->mutator, class) ||
        is_approved(&self->mutator, from, class))
        return true;
    CALL(self, known.loader_check_package_access_method, value_object(loader_object(from->loader)),
         value_object(class_mirror(class)), value_object(domain));
    if (exception_pending(self))
        return false;
    if (class_outlives(class, from) || class_find_loaded(from->loader, class->name) == class)
        approve(from, class);
    return true;
}

static bool lists_member(const struct class *host, const struct class *class) {
    if (host->file == NULL)
        return false;
    const struct index_list *members = &host->file->nest_members;
    for (unsigned i = 0; i < members->count; i++)
        if (pool_text(host->file, members->indices[i]) == class->name)
            return true;
    return false;
}

static struct class *settle_host(struct class *class, struct class *host) {
    struct class *settled = NULL;
    /* Release: publishes `nest_host_problem`. The first answer stands. */
    return __atomic_compare_exchange_n(&class->nest_host, &settled, host, false, __ATOMIC_RELEASE, __ATOMIC_ACQUIRE)
               ? host
               : settled;
}

/* Takes over `problem`. */
static struct class *host_itself(struct class *class, char *problem) {
    size_t size_bytes = strlen(problem) + 1;
    class->nest_host_problem = memcpy(class_metadata_new(class, size_bytes), problem, size_bytes);
    free(problem);
    return settle_host(class, class);
}

static char *unresolved_host_problem(struct thread *self, const struct class *class) {
    SCOPED_FREE char *error = throwable_text(&self->mutator, exception_take(self));
    SCOPED_FREE char *host = name_with_dots(pool_text(class->file, class->file->nest_host));
    return text_format("Nest host resolution of %s with host %s failed: %s", class->external_name, host, error);
}

/* With no `self`, NULL if the host is yet to be loaded or is not valid. */
struct class *class_nest_host(struct thread *self, struct class *class) {
    struct class *host = __atomic_load_n(&class->nest_host, __ATOMIC_ACQUIRE);
    if (host != NULL)
        return host;
    if (class->file == NULL || class->file->nest_host == 0)
        return class;
    host = self == NULL ? resolved_class(class, class->file->nest_host)
                        : resolve_class(self, class, class->file->nest_host);
    if (host != NULL && classes_share_package(class, host) && lists_member(host, class))
        return settle_host(class, host);
    if (self == NULL || exception_is_asynchronous(self))
        return NULL;
    if (host == NULL)
        return host_itself(class, unresolved_host_problem(self, class));
    SCOPED_FREE char *loader = loader_describe(&self->mutator, class->loader);
    SCOPED_FREE char *host_loader = loader_describe(&self->mutator, host->loader);
    return host_itself(class,
                       text_format("Type %s (loader: %s) is not a nest member of type %s (loader: %s): %s",
                                   class->external_name, loader, host->external_name, host_loader,
                                   host->file == NULL                   ? "host is not an instance class"
                                   : classes_share_package(class, host) ? "current type is not listed as a nest member"
                                                                        : "types are in different packages"));
}

bool member_is_accessible(struct thread *self, struct class *from, const struct class *named, struct class *holder,
                          uint16_t access) {
    if (access & ACC_PUBLIC || from == holder || from->is_magic_accessor)
        return true;
    if (access & ACC_PRIVATE) {
        const struct class *host = class_nest_host(self, from);
        return host != NULL && host == class_nest_host(self, holder);
    }
    if (classes_share_package(from, holder))
        return true;
    return access & ACC_PROTECTED && class_is_subtype(from, holder) &&
           (access & ACC_STATIC || class_is_subtype(from, named) || class_is_subtype(named, from));
}
