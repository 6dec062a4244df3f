/* Linking (JVMS 5.4). It takes no lock: threads that race may each verify a class, and agree. */
#include "vm/loader/linking/link.h"

#include "vm/base/text.h"
#include "vm/code/dependencies.h"
#include "vm/loader/loading/class_log.h"
#include "vm/loader/loading/constraints.h"
#include "vm/loader/loading/describe.h"
#include "vm/loader/resolving/lookup.h"
#include "vm/loader/verifying/verifier.h"
#include "vm/model/dispatch.h"
#include "vm/runtime/exceptions.h"

/* JVMS 5.4.2: a method and the one that calls of it select must mean the same classes by their descriptor. */
static bool constrain_selection(struct thread *self, const struct class *class, const struct method *declared,
                                const struct method *selected) {
    const struct class *declarer = declared->holder, *holder = selected->holder;
    SCOPED_FREE char *type = constraints_impose(declarer->loader, holder->loader, declared->descriptor, true);
    if (type == NULL)
        return true;
    text_replace(type, '/', '.');
    bool is_interface = !class_is_subtype(class->super, declarer);
    SCOPED_FREE char *name = method_source_name(is_interface ? declared : selected);
    struct disagreement words = is_interface ? disagreement_describe(&self->mutator, declarer, holder)
                                             : disagreement_describe(&self->mutator, holder, declarer);
    if (is_interface)
        throw_new(self, EXC_LINKAGE,
                  "loader constraint violation in interface itable initialization for class %s: when selecting method "
                  "'%s' the class loader %s for super interface %s, and the class loader %s of the selected method's "
                  "%s, %s have different Class objects for the type %s used in the signature (%s)",
                  class->external_name, name, words.left_loader, declarer->external_name, words.right_loader,
                  class_kind_name(holder), holder->external_name, type, words.origins);
    else
        throw_new(
            self, EXC_LINKAGE,
            "loader constraint violation for class %s: when selecting overriding method '%s' the class loader %s "
            "of the selected method's type %s, and the class loader %s for its super type %s have different Class "
            "objects for the type %s used in the signature (%s)",
            class->external_name, name, words.left_loader, holder->external_name, words.right_loader,
            declarer->external_name, type, words.origins);
    disagreement_free(&words);
    return false;
}

static bool constrain_implementations(struct thread *self, const struct class *class, const struct class *interface) {
    for (const struct method *method = interface->methods; method < interface->methods + interface->method_count;
         method++) {
        if (!method_is_virtual(method) || !descriptor_needs_constraints(method->descriptor))
            continue;
        struct specific_methods found =
            inherited_method(class, method->name, method->descriptor, ACC_PRIVATE | ACC_STATIC);
        bool is_callable = found.rival == NULL && !(found.chosen->access & ACC_ABSTRACT);
        if (is_callable && !constrain_selection(self, class, method, found.chosen))
            return false;
    }
    return true;
}

/* Whether the supertypes come from several loaders, leaving aside Object, whose methods name no class outside java/. */
static bool mixes_loaders(const struct class *class) {
    for (const struct class *super = class->super; super->super != NULL; super = super->super)
        if (super->loader != class->loader)
            return true;
    for (uint32_t i = 0; i < class->interface_count; i++)
        if (class->interfaces[i]->loader != class->loader)
            return true;
    return false;
}

static bool prepare(struct thread *self, const struct class *class) {
    class_log("Preparing", class->name, "%s", "");
    if (class->loader == boot_loader() || class_is_interface(class) || !mixes_loaders(class))
        return true;
    for (uint32_t slot = 0; slot < class->super->vtable_length; slot++)
        if (!constrain_selection(self, class, class->super->vtable[slot], class->vtable[slot]))
            return false;
    for (uint32_t i = 0; i < class->interface_count; i++)
        if (!constrain_implementations(self, class, class->interfaces[i]))
            return false;
    return true;
}

static bool verify(struct thread *self, struct class *class) {
    if (!class->needs_verification)
        return true;
    class_log("Verifying", class->name, "%s", "");
    return class_verify(self, class);
}

bool class_link(struct thread *self, struct class *class) {
    if (class_is_linked(class))
        return true;
    if (!c_stack_has_room(self) || (class->super != NULL && !class_link(self, class->super)))
        return false;
    for (uint32_t i = 0; i < class->direct_interface_count; i++)
        if (!class_link(self, class->interfaces[i]))
            return false;
    if (!verify(self, class) || !prepare(self, class))
        return false;
    ASSERT(class->super == NULL || class_is_linked(class->super));
    dependencies_break_for_class(self, class);
    uint8_t loaded = CLASS_LOADED;
    /* Another thread may have linked it, and gone on to initialise it. */
    __atomic_compare_exchange_n(&class->state, &loaded, CLASS_LINKED, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
    return true;
}
