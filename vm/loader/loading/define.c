/* Deriving a class from its bytes (JVMS 5.3.5). A class is built whole in private and entered in its loader's table in
 * one step, so threads load in parallel and wait for nothing. Of two that race to define a name, one is discarded. */
#include "vm/loader/loading/define.h"

#include "vm/base/log.h"
#include "vm/heap/access.h"
#include "vm/library/annotations.h"
#include "vm/library/intrinsics.h"
#include "vm/loader/loading/class_log.h"
#include "vm/loader/loading/constraints.h"
#include "vm/loader/loading/describe.h"
#include "vm/loader/loading/mirrors.h"
#include "vm/loader/loading/newer_classes.h"
#include "vm/loader/loading/supertypes.h"
#include "vm/loader/loading/unload.h"
#include "vm/loader/options.h"
#include "vm/loader/resolving/constants.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/monitor.h"

struct loader_guard loader_guard_enter(struct thread *self, struct loader *loader) {
    struct object *object = loader_object(loader);
    if (object == NULL || field_load_ref(&self->mutator, object, known.loader_parallel_locks_offset) != NULL)
        return (struct loader_guard){self, NULL_HANDLE};
    struct handle locked = {loader->object};
    monitor_enter(self, locked);
    return (struct loader_guard){self, locked};
}

void loader_guard_exit(struct loader_guard *guard) {
    if (guard->locked.slot != NULL)
        monitor_exit(guard->self, guard->locked);
}

/* Why a name cannot be given to a class: the loader has, or is bound to give, `other`. */
struct conflict {
    struct class *other;
    bool is_duplicate;
};

static struct conflict enter(struct loader *loader, struct class *class) {
    ASSERT(loaders_are_locked());
    struct class *other = map_get(&loader->classes, class->name);
    if (other != NULL)
        return (struct conflict){other == class ? NULL : other, true};
    other = constraints_admit(loader, class);
    if (other == NULL)
        map_put(&loader->classes, class->name, class);
    return (struct conflict){other, false};
}

static void throw_conflict(struct thread *self, const struct loader *loader, const struct class *class,
                           struct conflict conflict) {
    SCOPED_FREE char *name = loader_describe(&self->mutator, loader);
    SCOPED_FREE char *origin = class_describe_origin(&self->mutator, conflict.other, true);
    if (conflict.is_duplicate) {
        throw_new(self, EXC_LINKAGE, "loader %s attempted duplicate %s definition for %s. (%s)", name,
                  class_kind_name(class), class->external_name, origin);
        return;
    }
    SCOPED_FREE char *other_name = loader_describe(&self->mutator, conflict.other->loader);
    throw_new(self, EXC_LINKAGE,
              "loader constraint violation: loader %s wants to load %s %s. A different %s with the same name was "
              "previously loaded by %s. (%s)",
              name, class_kind_name(class), class->external_name, class_kind_name(conflict.other), other_name, origin);
}

static bool keep_loader(struct thread *self, struct loader *loader, struct loader *other) {
    {
        LOADERS_LOCKED;
        if (other->is_permanent || other == loader || map_get(&loader->kept_loaders, other) != NULL)
            return true;
    }
    HANDLE_SCOPE(scope, &self->handles);
    if (!loader_keep(self, loader, handle_new(&scope, loader_object(other))))
        return false;
    LOADERS_LOCKED;
    map_put(&loader->kept_loaders, other, other);
    return true;
}

bool class_record_initiated(struct thread *self, struct loader *loader, struct class *class) {
    if (!keep_loader(self, loader, class->loader))
        return false;
    loaders_lock();
    struct conflict conflict = enter(loader, class);
    loaders_unlock();
    if (conflict.other != NULL)
        throw_conflict(self, loader, class, conflict);
    return conflict.other == NULL;
}

static bool is_checked(const struct definition *definition) {
    return !definition->is_generated &&
           (loader_options.verify_local || (loader_options.verify_remote && definition->loader != boot_loader()));
}

static struct classfile *parse(struct thread *self, const struct definition *definition) {
    static const enum exception errors[] = {[PARSE_FORMAT] = EXC_CLASS_FORMAT,
                                            [PARSE_VERSION] = EXC_UNSUPPORTED_CLASS_VERSION,
                                            [PARSE_NOT_A_CLASS] = EXC_NO_CLASS_DEF_FOUND};
    bool is_privileged = definition->is_privileged || loader_is_privileged(definition->loader);
    struct parse_options options = {.name = definition->name,
                                    .is_trusted = !is_checked(definition),
                                    .hint_of = is_privileged ? annotation_hint : NULL,
                                    .newest_major = jdk_release->class_file_major,
                                    .enable_preview = loader_options.enable_preview};
    struct parse_error error;
    struct classfile *file = classfile_parse(definition->bytes, definition->length_bytes, &options, &error);
    if (file != NULL)
        return file;
    if (known.exceptions[errors[error.kind]] == NULL)
        refuse("cannot read the class library: %s", error.message);
    if (error.major != 0)
        newer_class_note(definition->name, error.major);
    throw_new(self, errors[error.kind], "%s", error.message);
    return NULL;
}

/* Counts a use. */
static const struct symbol *choose_name(const struct definition *definition, const struct symbol *own_name) {
    if (!definition->is_hidden)
        return symbol_retain(own_name);
    /* HotSpot's suffix is an address. Relaxed: it only has to be unique. */
    static uint64_t next_suffix = 0x800000000;
    SCOPED_FREE char *text = text_format("%s+0x%016jx", definition->name != NULL ? definition->name : own_name->text,
                                         (uintmax_t)__atomic_fetch_add(&next_suffix, 0x400, __ATOMIC_RELAXED));
    return symbol_of(text);
}

static bool check_name(struct thread *self, const struct definition *definition, const struct symbol *name) {
    if (!definition->is_hidden && definition->name != NULL && strcmp(definition->name, name->text) != 0) {
        throw_new(self, EXC_NO_CLASS_DEF_FOUND, "%s (wrong name: %s)", definition->name, name->text);
        return false;
    }
    if (name_is_reserved(name->text) && !loader_is_privileged(definition->loader)) {
        SCOPED_SYMBOL package = package_name_of(name);
        SCOPED_FREE char *package_text = name_with_dots(package);
        throw_new(self, EXC_SECURITY, "Prohibited package name: %s", package_text);
        return false;
    }
    return true;
}

static struct class *derive(struct thread *self, const struct definition *definition) {
    struct classfile *file = parse(self, definition);
    if (file == NULL)
        return NULL;
    struct loader *loader = definition->loader;
    SCOPED_SYMBOL name = choose_name(definition, pool_text(file, file->this_class));
    SCOPED_FREE struct class **interfaces = memory_new(file->interfaces.count * sizeof *interfaces);
    bool dies_with_loader = !definition->is_hidden || definition->dies_with_loader || !loader_options.unload_classes;
    struct class_plan plan = {.name = name,
                              .file = file,
                              .loader = loader,
                              .interfaces = interfaces,
                              .rows = loader == boot_loader() ? known_class_named(name) : NULL,
                              .is_of_boot_loader = loader == boot_loader(),
                              .is_hidden = definition->is_hidden,
                              .is_unloadable = !loader->is_permanent || !dies_with_loader,
                              .dies_with_loader = dies_with_loader};
    if (!check_name(self, definition, name) || !supertypes_load(self, &plan, interfaces)) {
        classfile_free(file);
        return NULL;
    }
    plan.package = package_of(loader, name);
    struct class *class = class_new(&plan);
    if (class->is_of_boot_loader)
        intrinsics_mark(class);
    class->needs_verification = is_checked(definition) && !class->is_magic_accessor;
    class->resolved[file->this_class] = class;
    if (class->is_hidden)
        class->nest_host = definition->nest_host != NULL ? definition->nest_host : class;
    return class;
}

static void log_definition(struct mutator *mutator, const struct class *class, const char *source) {
    const struct module *module = class->package->module;
    if (log_enabled("class+load")) {
        if (source != NULL)
            log_line("class+load", "%s source: %s", class->external_name, source);
        else if (class->loader == boot_loader() && module->name != NULL)
            log_line("class+load", "%s source: jrt:/%s", class->external_name, module->name->text);
        else
            log_line("class+load", "%s source: __JVM_DefineClass__", class->external_name);
    }
    if (class_log_wants(class->name)) {
        SCOPED_FREE char *loader = loader_describe(mutator, class->loader);
        class_log("Loaded", class->name, " with loader %s", loader);
    }
}

static struct conflict publish(struct mutator *mutator, struct class *class) {
    LOADERS_LOCKED;
    struct conflict conflict = class->is_hidden ? (struct conflict){0} : enter(class->loader, class);
    if (conflict.other != NULL) {
        class_discard(class);
        return conflict;
    }
    if (class->loader == boot_loader())
        known_bind(class);
    class_publish(mutator, class);
    return conflict;
}

/* A hidden class's host may itself be hidden, and known to no loader. */
static bool keep_nest_host(struct thread *self, struct class *class) {
    if (!class->is_hidden || class_outlives(class->nest_host, class))
        return true;
    return constants_add(self, class, (struct handle){class->nest_host->mirror}) != 0;
}

static struct class *define(struct thread *self, const struct definition *definition, bool accepts_rival) {
    if (!metaspace_make_room(self))
        return NULL;
    struct class *class = derive(self, definition);
    if (class == NULL)
        return NULL;
    HANDLE_SCOPE(scope, &self->handles);
    struct handle mirror = handle_new(&scope, NULL);
    if (!mirror_create(self, class, mirror) || !supertypes_check(self, class) || !keep_nest_host(self, class)) {
        LOADERS_LOCKED;
        class_discard(class);
        return NULL;
    }
    struct mutator *mutator = &self->mutator;
    if (handle_get(mirror) != NULL) {
        field_store_ref(mutator, handle_get(mirror), known.class_protection_domain_offset,
                        handle_get(definition->protection_domain));
        field_store_ref(mutator, handle_get(mirror), known.class_data_offset, handle_get(definition->class_data));
    }
    struct conflict conflict = publish(mutator, class);
    if (conflict.other == NULL) {
        log_definition(mutator, class, definition->source);
        return class;
    }
    if (accepts_rival && conflict.is_duplicate)
        return conflict.other;
    throw_conflict(self, class->loader, class, conflict);
    return NULL;
}

struct class *class_define_once(struct thread *self, const struct definition *definition) {
    return define(self, definition, true);
}

struct class *class_define(struct thread *self, const struct definition *definition) {
    if (definition->is_hidden)
        return define(self, definition, false);
    LOADER_GUARD(self, definition->loader);
    return define(self, definition, false);
}
