/* Searching a class and its supertypes for a member (JVMS 5.4.3.2 to 5.4.3.4). */
#include "vm/loader/resolving/lookup.h"

#include "vm/loader/resolving/resolve.h"
#include "vm/model/dispatch.h"

struct field *class_lookup_field(struct class *class, const struct symbol *name, const struct symbol *descriptor) {
    for (; class != NULL; class = class->super) {
        struct field *field = class_find_field(class, name, descriptor);
        for (uint32_t i = 0; field == NULL && i < class->direct_interface_count; i++)
            field = class_lookup_field(class->interfaces[i], name, descriptor);
        if (field != NULL)
            return field;
    }
    return NULL;
}

static struct method *interface_method(const struct class *interface, const struct symbol *name,
                                       const struct symbol *descriptor) {
    struct method *method = class_find_method(interface, name, descriptor);
    return method != NULL && method_is_virtual(method) ? method : NULL;
}

static bool is_maximally_specific(const struct class *class, const struct method *method) {
    for (uint32_t i = 0; i < class->interface_count; i++) {
        const struct class *other = class->interfaces[i];
        if (other != method->holder && class_is_subtype(other, method->holder) &&
            interface_method(other, method->name, method->descriptor) != NULL)
            return false;
    }
    return true;
}

static struct specific_methods superinterface_methods(const struct class *class, const struct symbol *name,
                                                      const struct symbol *descriptor) {
    struct specific_methods found = {0};
    for (uint32_t i = 0; i < class->interface_count; i++) {
        struct method *method = interface_method(class->interfaces[i], name, descriptor);
        if (method == NULL || !is_maximally_specific(class, method))
            continue;
        if (found.chosen == NULL || (found.chosen->access & ACC_ABSTRACT && !(method->access & ACC_ABSTRACT)))
            found.chosen = method;
        else if (!(method->access & ACC_ABSTRACT))
            found.rival = method;
    }
    return found;
}

struct specific_methods inherited_method(const struct class *class, const struct symbol *name,
                                         const struct symbol *descriptor, uint16_t skipped_access) {
    for (const struct class *holder = class; holder != NULL; holder = holder->super) {
        struct method *method = class_find_method(holder, name, descriptor);
        if (method == NULL || method->access & skipped_access)
            continue;
        /* An interface has only the public instance methods of Object. */
        if (holder == class || !class_is_interface(class) || (method->access & (ACC_PUBLIC | ACC_STATIC)) == ACC_PUBLIC)
            return (struct specific_methods){method};
    }
    return superinterface_methods(class, name, descriptor);
}

struct method *class_lookup_method(struct class *class, const struct symbol *name, const struct symbol *descriptor) {
    return inherited_method(class, name, descriptor, 0).chosen;
}
