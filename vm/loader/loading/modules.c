/* The module graph, as Java builds it. The library checks its arguments first, so the errors here are a last guard. */
#include "vm/loader/loading/modules.h"

#include "vm/base/log.h"
#include "vm/heap/access.h"
#include "vm/heap/roots.h"
#include "vm/loader/loading/mirrors.h"
#include "vm/runtime/objects.h"
#include "vm/runtime/strings.h"

static bool check_module(struct thread *self, struct handle module, const char *role) {
    struct object *object = handle_get(module);
    if (object == NULL)
        throw_new(self, EXC_NULL_POINTER, "%s is null", role);
    else if (object_class(object) != known.module_class)
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "%s is not an instance of type java.lang.Module", role);
    return !exception_pending(self);
}

static struct loader *loader_of_module(struct mutator *mutator, struct object *module) {
    return loader_of(mutator, field_load_ref(mutator, module, known.module_loader_offset));
}

static struct module *module_of(struct thread *self, struct handle module, const char *role) {
    if (!check_module(self, module, role))
        return NULL;
    struct object *object = handle_get(module);
    if (field_load_ref(&self->mutator, object, known.module_name_offset) == NULL)
        return &loader_of_module(&self->mutator, object)->unnamed;
    struct module *record = FIELD_AT(struct module *, object, known.module_pointer_offset);
    if (record == NULL)
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "%s is invalid", role);
    return record;
}

struct package_names {
    const struct symbol **items;
    uint32_t count;
};

static void package_names_free(struct package_names *names) {
    for (uint32_t i = 0; i < names->count; i++)
        symbol_release(names->items[i]);
    free(names->items);
}

static bool read_package_names(struct thread *self, struct object *array, const struct loader *loader,
                               const struct symbol *module_name, struct package_names *names) {
    uint32_t count = array == NULL ? 0 : array_length(array);
    names->items = memory_new(count * sizeof *names->items);
    for (uint32_t i = 0; i < count; i++) {
        struct object *string = array_load_ref(&self->mutator, array, i);
        if (string == NULL || object_class(string) != known.string_class) {
            throw_new(self, EXC_ILLEGAL_ARGUMENT, "Bad package name");
            return false;
        }
        const struct symbol *name = names->items[names->count++] = name_from_string(&self->mutator, string);
        if (!loader_is_privileged(loader) && (name_is_reserved(name->text) || strcmp(name->text, "java") == 0)) {
            SCOPED_FREE char *text = name_with_dots(name);
            throw_new(self, EXC_ILLEGAL_ARGUMENT, "Module %s tried to define prohibited package name: %s",
                      module_name->text, text);
            return false;
        }
    }
    return true;
}

/* Under the lock. Returns why the module cannot be defined, for free(), or NULL. */
static char *find_clash(const struct loader *loader, const struct symbol *name, const struct package_names *packages) {
    if (map_get(&loader->modules, name) != NULL)
        return text_format("Module %s is already defined", name->text);
    for (uint32_t i = 0; name != registry.java_base.name && i < packages->count; i++) {
        const struct package *package = map_get(&loader->packages, packages->items[i]);
        if (package == NULL)
            continue;
        if (package->module->name == NULL)
            return text_format("Package %s for module %s is already in the unnamed module defined to the class loader",
                               package->name->text, name->text);
        return text_format("Package %s for module %s is already in another module, %s, defined to the class loader",
                           package->name->text, name->text, package->module->name->text);
    }
    return NULL;
}

/* Under the lock. java.base has had a record, and some of its packages, since before Java ran. */
static struct module *add_module(struct loader *loader, const struct symbol *name, const struct package_names *packages,
                                 struct object *object) {
    struct module *module = name == registry.java_base.name ? &registry.java_base : memory_new(sizeof *module);
    module->name = symbol_retain(name);
    module->loader = loader;
    map_put(&loader->modules, name, module);
    for (uint32_t i = 0; i < packages->count; i++)
        if (map_get(&loader->packages, packages->items[i]) == NULL)
            package_add(module, packages->items[i]);
    module->object = root_new(loader->is_permanent ? ROOT_STRONG : ROOT_CLASS, object);
    FIELD_AT(struct module *, object, known.module_pointer_offset) = module;
    return module;
}

void module_define(struct thread *self, struct handle module, bool is_open, struct handle version,
                   struct handle location, struct handle packages) {
    struct mutator *mutator = &self->mutator;
    if (!check_module(self, module, "module"))
        return;
    struct object *name_string = field_load_ref(mutator, handle_get(module), known.module_name_offset);
    if (name_string == NULL) {
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "Module name cannot be null");
        return;
    }
    SCOPED_SYMBOL name = string_to_symbol(mutator, name_string);
    struct loader *loader = loader_of_module(mutator, handle_get(module));
    if (name == registry.java_base.name && loader != boot_loader()) {
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "Class loader must be the boot class loader");
        return;
    }
    __attribute__((cleanup(package_names_free))) struct package_names names = {0};
    if (!read_package_names(self, handle_get(packages), loader, name, &names) ||
        (!loader->is_permanent && !loader_keep(self, loader, module)))
        return;

    loaders_lock();
    SCOPED_FREE char *clash = find_clash(loader, name, &names);
    if (clash == NULL) {
        struct module *record = add_module(loader, name, &names, handle_get(module));
        record->is_open = is_open;
        record->version = string_to_utf8(mutator, handle_get(version));
        record->location = string_to_utf8(mutator, handle_get(location));
        log_line("module+load", "%s location: %s", name->text, record->location != NULL ? record->location : "");
    }
    loaders_unlock();
    if (clash != NULL)
        throw_new(self, EXC_ILLEGAL_STATE, "%s", clash);
    else if (name == registry.java_base.name)
        mirrors_set_module(mutator, &registry.java_base);
}

void module_set_boot_unnamed(struct thread *self, struct handle module) {
    struct module *record = module_of(self, module, "module");
    if (record == NULL)
        return;
    if (record != &boot_loader()->unnamed) {
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "module is not the boot loader's unnamed module");
        return;
    }
    record->object = root_new(ROOT_STRONG, handle_get(module));
    mirrors_set_module(&self->mutator, record);
}

/* Under the lock. */
static void add_edge(struct map *set, struct module *target) {
    map_put(set, target, target);
    target->loader->is_referred_to = true;
}

void module_add_reads(struct thread *self, struct handle from, struct handle to) {
    struct module *reader = module_of(self, from, "from_module");
    if (reader == NULL)
        return;
    struct module *target = handle_get(to) == NULL ? NULL : module_of(self, to, "to_module");
    if (exception_pending(self) || reader->name == NULL)
        return;
    LOADERS_LOCKED;
    if (target == NULL)
        reader->reads_all_unnamed = true;
    else
        add_edge(&reader->reads, target);
}

static struct package *find_package(struct loader *loader, const struct symbol *name) {
    LOADERS_LOCKED;
    return map_get(&loader->packages, name);
}

void module_add_exports(struct thread *self, struct handle from, struct handle package, enum export_scope scope,
                        struct handle to) {
    if (handle_get(package) == NULL) {
        throw_new(self, EXC_NULL_POINTER, "package is null");
        return;
    }
    struct module *owner = module_of(self, from, "from_module");
    if (owner == NULL)
        return;
    struct module *target = scope == EXPORT_TO_ONE ? module_of(self, to, "to_module") : NULL;
    if (exception_pending(self) || owner->is_open)
        return;
    SCOPED_SYMBOL name = name_from_string(&self->mutator, handle_get(package));
    struct package *record = find_package(owner->loader, name);
    if (record == NULL || record->module != owner) {
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "Package %s not found in from_module %s", name->text, owner->name->text);
        return;
    }
    LOADERS_LOCKED;
    if (scope == EXPORT_TO_ALL)
        record->is_exported = true;
    else if (scope == EXPORT_TO_ALL_UNNAMED)
        record->is_exported_to_unnamed = true;
    else
        add_edge(&record->exports, target);
}

struct object *boot_package_location(struct thread *self, struct handle name) {
    SCOPED_SYMBOL symbol = string_to_symbol(&self->mutator, handle_get(name));
    const struct package *package = find_package(boot_loader(), symbol);
    if (package == NULL || package->location == NULL)
        return NULL;
    return string_from_utf8(self, package->module->location != NULL ? package->module->location : package->location);
}

struct object *boot_package_names(struct thread *self) {
    __attribute__((cleanup(package_names_free))) struct package_names names = {0};
    {
        LOADERS_LOCKED;
        names.items = memory_new(boot_loader()->packages.count * sizeof *names.items);
        MAP_FOR_EACH (entry, &boot_loader()->packages) {
            const struct package *package = entry->value;
            if (package->location != NULL && package->name->length != 0)
                names.items[names.count++] = symbol_retain(package->name);
        }
    }
    struct class *array_class = class_array_of(self, known.string_class);
    struct object *array = array_class == NULL ? NULL : array_new(self, array_class, (int32_t)names.count);
    if (array == NULL)
        return NULL;
    HANDLE_SCOPE(scope, &self->handles);
    struct handle result = handle_new(&scope, array);
    for (uint32_t i = 0; i < names.count; i++) {
        struct object *string = string_from_utf8(self, names.items[i]->text);
        if (string == NULL)
            return NULL;
        array_store_ref(&self->mutator, handle_get(result), i, string);
    }
    return handle_get(result);
}
