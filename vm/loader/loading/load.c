/* Finding the class that a loader gives for a name (JVMS 5.3.1 to 5.3.3). */
#include "vm/loader/loading/load.h"

#include "vm/base/text.h"
#include "vm/loader/linking/link.h"
#include "vm/loader/loading/boot_path.h"
#include "vm/loader/loading/construct.h"
#include "vm/loader/loading/define.h"
#include "vm/loader/loading/mirrors.h"
#include "vm/loader/loading/requests.h"
#include "vm/loader/loading/unload.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/objects.h"
#include "vm/runtime/strings.h"

/* The named module of the boot loader that has the class's package; NULL if there is none. */
static const struct module *boot_module_of(const struct symbol *class_name) {
    if (!java_base_is_defined())
        return &registry.java_base;
    SCOPED_SYMBOL name = package_name_of(class_name);
    LOADERS_LOCKED;
    const struct package *package = map_get(&boot_loader()->packages, name);
    return package == NULL || package->module->name == NULL ? NULL : package->module;
}

static struct class *load_from_boot_path(struct thread *self, const struct symbol *name) {
    const struct module *module = boot_module_of(name);
    struct class_bytes found = boot_path_read(module == NULL ? NULL : module->name->text, name);
    if (found.bytes == NULL)
        return NULL;
    struct class *class = class_define_once(self, &(struct definition){.loader = boot_loader(),
                                                                       .name = name->text,
                                                                       .bytes = found.bytes,
                                                                       .length_bytes = found.length_bytes,
                                                                       .source = found.source});
    free(found.bytes);
    if (class == NULL)
        return NULL;
    LOADERS_LOCKED;
    if (class->package->location == NULL)
        class->package->location = found.source != NULL ? found.source : "";
    return class;
}

static struct class *ask_loader(struct thread *self, struct loader *loader, const struct symbol *name) {
    LOADER_GUARD(self, loader);
    __attribute__((cleanup(load_request_end))) struct load_request request = {0};
    if (loader_guard.locked.slot != NULL && !load_request_begin(self, &request, loader, name))
        return NULL;
    struct class *class = class_find_loaded(loader, name);
    if (class != NULL)
        return class;
    struct method *method = method_select(self, object_class(loader_object(loader)), known.loader_load_class_method);
    if (method == NULL)
        return NULL;
    SCOPED_FREE char *text = name_with_dots(name);
    /* Loaders keep the name as the key of a lock. Interned, it is the string that Class.getName keeps too. */
    struct object *string = string_intern_utf8(self, text);
    if (string == NULL)
        return NULL;
    struct object *mirror =
        ref_decode(CALL(self, method, value_object(loader_object(loader)), value_object(string)).ref);
    if (mirror == NULL)
        return NULL;
    HANDLE_SCOPE(scope, &self->handles);
    class = mirror_class(handle_get(handle_new(&scope, mirror)));
    if (class->name != name || class->file == NULL || class->is_hidden)
        return NULL;
    return class_record_initiated(self, loader, class) ? class : NULL;
}

/* The platform and application loaders pass every name in a module of the boot loader straight to it. Asking them for
 * one under java/ has no other effect, even with a security manager, so the VM spares itself the call. */
static bool defers_to_boot(const struct loader *loader, const struct symbol *name) {
    return loader->is_built_in && name_is_reserved(name->text);
}

struct class *class_find_resolvable(struct loader *loader, const struct symbol *name) {
    loader = loader->resolver;
    if (name->text[0] == '[') {
        const char *element = name->text + strspn(name->text, "[");
        SCOPED_SYMBOL element_name = *element == 'L' ? symbol_intern(element + 1, strlen(element) - 2) : NULL;
        struct class *class = element_name != NULL ? class_find_resolvable(loader, element_name)
                                                   : known.primitives[type_of_letter(*element)];
        for (const char *bracket = name->text; class != NULL && bracket < element; bracket++)
            class = __atomic_load_n(&class->array_class, __ATOMIC_ACQUIRE);
        return class;
    }
    LOADERS_LOCKED;
    struct class *class = map_get(&loader->classes, name);
    if (class != NULL || !defers_to_boot(loader, name))
        return class;
    class = map_get(&boot_loader()->classes, name);
    if (class == NULL || class->package->module->name == NULL)
        return NULL;
    map_put(&loader->classes, name, class);
    return class;
}

/* These return NULL for a missing class, whether or not the loader has thrown. */
static struct class *find_named(struct thread *self, struct loader *loader, const struct symbol *name) {
    struct class *class = class_find_resolvable(loader, name);
    if (class != NULL || !c_stack_has_room(self))
        return class;
    loader = loader->resolver;
    if (loader == boot_loader())
        return load_from_boot_path(self, name);
    if (defers_to_boot(loader, name) && boot_module_of(name) != NULL) {
        if (load_from_boot_path(self, name) != NULL)
            return class_find_resolvable(loader, name);
        if (exception_pending(self))
            return NULL;
    }
    return ask_loader(self, loader, name);
}

/* The name may come from a program, so it need not be well formed. */
static struct class *find_class(struct thread *self, struct loader *loader, const struct symbol *name) {
    size_t dimensions = strspn(name->text, "[");
    if (dimensions == 0)
        return name->length == 0 ? NULL : find_named(self, loader, name);
    const char *element = name->text + dimensions;
    size_t length = name->length - dimensions;
    struct class *class = NULL;
    if (dimensions > MAX_DIMENSIONS)
        return NULL;
    if (length == 1 && *element != 'V') {
        class = known.primitives[type_of_letter(*element)];
    } else if (length > 2 && element[0] == 'L' && element[1] != '[' && element[length - 1] == ';') {
        SCOPED_SYMBOL element_name = symbol_intern(element + 1, length - 2);
        class = find_named(self, loader, element_name);
    }
    for (; class != NULL && dimensions > 0; dimensions--)
        class = class_array_of(self, class);
    return class;
}

struct class *class_load_boot_if_present(struct thread *self, const struct symbol *name) {
    return find_class(self, boot_loader(), name);
}

struct class *class_for_name(struct thread *self, struct loader *loader, const struct symbol *name) {
    struct class *class = find_class(self, loader, name);
    if (class == NULL && !exception_pending(self))
        throw_new(self, EXC_CLASS_NOT_FOUND, "%s", name->text);
    return class;
}

struct class *class_load(struct thread *self, struct loader *loader, const struct symbol *name) {
    struct class *class = find_class(self, loader, name);
    if (class != NULL || (exception_pending(self) && !exception_is(self, EXC_CLASS_NOT_FOUND)))
        return class;
    throw_no_class(self, name->text, exception_take(self));
    return NULL;
}

struct class *class_load_type(struct thread *self, struct loader *loader, const char *descriptor) {
    enum type type = type_of_letter(*descriptor);
    if (type != TYPE_REF)
        return known.primitives[type];
    size_t length = (size_t)(descriptor_skip(descriptor) - descriptor);
    SCOPED_SYMBOL name =
        *descriptor == 'L' ? symbol_intern(descriptor + 1, length - 2) : symbol_intern(descriptor, length);
    return class_load(self, loader, name);
}

struct class *class_array_of(struct thread *self, struct class *component) {
    /* Acquire: pairs with the release below. */
    struct class *class = __atomic_load_n(&component->array_class, __ATOMIC_ACQUIRE);
    if (class != NULL || !metaspace_make_room(self))
        return class;
    class = class_new_array(component);
    HANDLE_SCOPE(scope, &self->handles);
    bool has_mirror = mirror_create(self, class, handle_new(&scope, NULL));
    LOADERS_LOCKED;
    if (has_mirror && component->array_class == NULL) {
        class_publish(&self->mutator, class);
        __atomic_store_n(&component->array_class, class, __ATOMIC_RELEASE);
    } else {
        class_discard(class);
    }
    return has_mirror ? component->array_class : NULL;
}

struct class *class_require(struct thread *self, const char *name) {
    SCOPED_SYMBOL symbol = symbol_of(name);
    struct class *class = class_load(self, boot_loader(), symbol);
    return class != NULL && class_initialize(self, class) ? class : NULL;
}

struct class *class_require_known(struct thread *self, struct class **entry) {
    /* Acquire: pairs with the release in known_bind. */
    struct class *class = __atomic_load_n(entry, __ATOMIC_ACQUIRE);
    if (class == NULL)
        return class_require(self, known_class_name(entry));
    return class_initialize(self, class) ? class : NULL;
}

const struct symbol *name_from_string(struct mutator *mutator, struct object *string) {
    SCOPED_FREE char *text = string_to_utf8(mutator, string);
    return symbol_of(text_replace(text, '.', '/'));
}
