/* Choosing the method that a call runs (JVMS 5.4.6), and the errors when there is none. */
#include "vm/loader/resolving/select.h"

#include "vm/loader/loading/registry.h"
#include "vm/loader/resolving/lookup.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/model/dispatch.h"
#include "vm/runtime/exceptions.h"

static void throw_conflict(struct thread *self, struct specific_methods found) {
    throw_new(self, EXC_INCOMPATIBLE_CLASS_CHANGE, "Conflicting default methods: %s.%s %s.%s",
              found.chosen->holder->name->text, found.chosen->name->text, found.rival->holder->name->text,
              found.rival->name->text);
}

static void throw_abstract(struct thread *self, const struct class *receiver, const struct method *declared,
                           const struct method *selected) {
    SCOPED_FREE char *name = method_reference_name(NULL, declared->name, declared->descriptor);
    SCOPED_FREE char *selected_name = method_source_name(selected);
    SCOPED_FREE char *remark = selected == declared || class_is_interface(selected->holder)
                                   ? NULL
                                   : text_format(" Selected method is 'abstract %s'.", selected_name);
    throw_new(self, EXC_ABSTRACT_METHOD,
              "Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s "
              "%s.%s",
              receiver->external_name, declared->access & ACC_ABSTRACT ? "abstract " : "", name,
              class_kind_name(declared->holder), declared->holder->external_name, remark == NULL ? "" : remark);
}

/* A selector is a copy of a method's record that is never run. It is the key under which one kind of call site finds
 * its selection in the receiver's cache, so that a selection which passed one site's checks is not taken by a site with
 * stricter ones. */
static struct method *selector_new(struct class *interface, const struct method *resolved) {
    ASSERT(class_is_interface(interface));
    struct method *selector = class_metadata_new(interface, sizeof *selector);
    *selector = (struct method){.holder = interface,
                                .info = resolved->info,
                                .name = resolved->name,
                                .descriptor = resolved->descriptor,
                                .argument_types = resolved->argument_types,
                                .vtable_index = VTABLE_INTERFACE,
                                .access = resolved->access,
                                .argument_count = resolved->argument_count,
                                .result_type = resolved->result_type};
    return selector;
}

/* An interface is never a receiver's class, so its own dispatch cache is free to hold its selectors. */
struct method *method_seen_through(struct class *named, struct method *resolved) {
    if (resolved->holder == named && resolved->vtable_index == VTABLE_INTERFACE)
        return resolved;
    LOADERS_LOCKED;
    struct method *selector = dispatch_cached(named, resolved, dispatch_hash(resolved));
    if (selector == NULL) {
        selector = selector_new(named, resolved);
        dispatch_cache_add(named, resolved, selector);
    }
    return selector;
}

/* Kept beside the selectors, under a key that is unique to the method but is not the method itself. */
struct method *method_called_virtually(struct method *resolved) {
    if (resolved->vtable_index != VTABLE_INTERFACE)
        return resolved;
    const struct method *key = (const void *)resolved->info;
    LOADERS_LOCKED;
    struct method *selector = dispatch_cached(resolved->holder, key, dispatch_hash(key));
    if (selector == NULL) {
        selector = selector_new(resolved->holder, resolved);
        selector->is_called_virtually = true;
        dispatch_cache_add(resolved->holder, key, selector);
    }
    return selector;
}

static struct method *without_selector(struct method *method) {
    return class_lookup_method(method->holder, method->name, method->descriptor);
}

static struct method *select_for_interface(struct thread *self, struct class *receiver, struct method *declared) {
    struct method *selected = dispatch_cached(receiver, declared, dispatch_hash(declared));
    if (selected != NULL)
        return selected;
    if (!class_is_subtype(receiver, declared->holder)) {
        throw_new(self, EXC_INCOMPATIBLE_CLASS_CHANGE, "Class %s does not implement the requested interface %s",
                  receiver->external_name, declared->holder->external_name);
        return NULL;
    }
    struct specific_methods found =
        declared->access & ACC_PRIVATE
            ? (struct specific_methods){without_selector(declared)}
            : inherited_method(receiver, declared->name, declared->descriptor, ACC_PRIVATE | ACC_STATIC);
    if (found.rival != NULL) {
        throw_conflict(self, found);
        return NULL;
    }
    /* A rule of invokeinterface alone (JVMS 6.5). */
    if (!declared->is_called_virtually && !(found.chosen->access & (ACC_PUBLIC | ACC_PRIVATE))) {
        throw_plain(self, EXC_ILLEGAL_ACCESS_ERROR);
        return NULL;
    }
    if (!(found.chosen->access & ACC_ABSTRACT)) {
        LOADERS_LOCKED;
        dispatch_cache_add(receiver, declared, found.chosen);
    }
    return found.chosen;
}

struct method *method_select(struct thread *self, struct class *receiver, struct method *declared) {
    struct method *selected = declared;
    if (declared->vtable_index == VTABLE_INTERFACE)
        selected = select_for_interface(self, receiver, declared);
    else if (declared->vtable_index != VTABLE_DIRECT)
        selected = receiver->vtable[declared->vtable_index];
    if (selected == NULL || !(selected->access & ACC_ABSTRACT))
        return selected;
    throw_abstract(self, receiver, without_selector(declared), selected);
    return NULL;
}

struct method *method_select_special(struct thread *self, const struct class *class, struct method *declared) {
    struct specific_methods found = {declared};
    if (declared->holder != class)
        found = inherited_method(class, declared->name, declared->descriptor, ACC_STATIC);
    if (found.rival == NULL && !(found.chosen->access & ACC_ABSTRACT))
        return found.chosen;
    if (self == NULL)
        return NULL;
    if (found.rival != NULL) {
        throw_conflict(self, found);
        return NULL;
    }
    SCOPED_FREE char *name = method_reference_name(class, declared->name, declared->descriptor);
    throw_new(self, EXC_ABSTRACT_METHOD, "'%s'", name);
    return NULL;
}
