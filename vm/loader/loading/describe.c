/* Describing loaders and the origins of classes. */
#include "vm/loader/loading/describe.h"

#include "vm/heap/access.h"
#include "vm/loader/loading/registry.h"
#include "vm/loader/resolving/access_control.h"
#include "vm/runtime/strings.h"

static char *describe_object(struct mutator *mutator, struct object *loader) {
    if (loader == NULL)
        return text_format("'bootstrap'");
    struct object *name = field_load_ref(mutator, loader, known.loader_name_and_id_offset);
    return name == NULL ? text_format("%s", object_class(loader)->external_name) : string_to_utf8(mutator, name);
}

char *loader_describe(struct mutator *mutator, const struct loader *loader) {
    return describe_object(mutator, loader_object(loader));
}

/* The JDK's own modules all have the JDK's version, which is left out. */
static bool shows_version(const struct module *module) {
    if (module->version == NULL)
        return false;
    if (module->location == NULL)
        return true;
    bool is_privileged = loader_is_privileged(module->loader);
    return strncmp(module->location, "jrt:/java.", strlen("jrt:/java.")) != 0 &&
           !(is_privileged && strncmp(module->location, "jrt:/jdk.", strlen("jrt:/jdk.")) == 0);
}

/* "module java.base of loader 'bootstrap'" */
static char *describe_module(struct mutator *mutator, const struct module *module) {
    SCOPED_FREE char *loader = loader_describe(mutator, module->loader);
    if (module->name == NULL)
        return text_format("unnamed module of loader %s", loader);
    if (shows_version(module))
        return text_format("module %s@%s of loader %s", module->name->text, module->version, loader);
    return text_format("module %s of loader %s", module->name->text, loader);
}

char *class_describe_origin(struct mutator *mutator, const struct class *class, bool with_parent) {
    SCOPED_FREE char *module = describe_module(mutator, class->package->module);
    if (!with_parent || class->loader->is_built_in)
        return text_format("%s is in %s", class->external_name, module);
    SCOPED_FREE char *parent =
        describe_object(mutator, field_load_ref(mutator, loader_object(class->loader), known.loader_parent_offset));
    return text_format("%s is in %s, parent loader %s", class->external_name, module, parent);
}

char *classes_describe_origins(struct mutator *mutator, const struct class *left, const struct class *right) {
    if (left->package->module == right->package->module) {
        SCOPED_FREE char *module = describe_module(mutator, left->package->module);
        return text_format("%s and %s are in %s", left->external_name, right->external_name, module);
    }
    SCOPED_FREE char *first = class_describe_origin(mutator, left, false);
    SCOPED_FREE char *second = class_describe_origin(mutator, right, false);
    return text_format("%s; %s", first, second);
}

struct disagreement disagreement_describe(struct mutator *mutator, const struct class *left,
                                          const struct class *right) {
    SCOPED_FREE char *first = class_describe_origin(mutator, left, true);
    SCOPED_FREE char *second = class_describe_origin(mutator, right, true);
    return (struct disagreement){loader_describe(mutator, left->loader), loader_describe(mutator, right->loader),
                                 text_format("%s; %s", first, second)};
}

void disagreement_free(struct disagreement *words) {
    free(words->left_loader);
    free(words->right_loader);
    free(words->origins);
}
