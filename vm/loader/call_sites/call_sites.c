/* The record of linked calls. Threads may link one call at once; the first outcome that is recorded holds for all. */
#include "vm/loader/call_sites/call_sites.h"

#include "vm/loader/call_sites/linkers.h"
#include "vm/loader/call_sites/upcalls.h"
#include "vm/loader/resolving/constants.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/loader/stand_ins/stand_ins.h"
#include "vm/runtime/exceptions.h"

static const struct call_site *find_site(const struct call_site *site, uint32_t bci) {
    while (site != NULL && site->bci != bci)
        site = site->next;
    return site;
}

const struct call_site *resolved_call_site(struct method *from, uint32_t bci) {
    /* Acquire: pairs with the release in publish_site. */
    return find_site(__atomic_load_n(&from->call_sites, __ATOMIC_ACQUIRE), bci);
}

static struct call_site *site_copy(struct class *from, const struct call_site *linked) {
    ASSERT(linked->target != NULL);
    struct call_site *site = class_metadata_new(from, sizeof *site);
    *site = *linked;
    return site;
}

static const struct call_site *publish_site(struct method *from, const struct call_site *linked) {
    struct call_site *site = site_copy(from->holder, linked);
    site->next = __atomic_load_n(&from->call_sites, __ATOMIC_ACQUIRE);
    do {
        const struct call_site *earlier = find_site(site->next, site->bci);
        if (earlier != NULL)
            return earlier;
    } while (
        !__atomic_compare_exchange_n(&from->call_sites, &site->next, site, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE));
    return site;
}

static bool link_call_site(struct thread *self, struct class *from, unsigned index, struct call_site *site) {
    site->target = stand_in_link(self, from, index);
    if (site->target != NULL)
        return site->target->holder == from || call_site_keep_target(self, from, site);
    return !exception_pending(self) && upcall_link_call_site(self, from, index, site);
}

const struct call_site *resolve_call_site(struct thread *self, struct method *from, uint32_t bci) {
    struct class *class = from->holder;
    uint64_t error_key = (uint64_t)(from - class->methods + 1) << 32 | bci;
    const struct call_site *site = resolved_call_site(from, bci);
    if (site != NULL || resolution_error_rethrow(self, class, error_key))
        return site;
    struct call_site linked = {.bci = bci};
    if (link_call_site(self, class, read_u16(from->info->code + bci + 1), &linked))
        return resolution_error_rethrow(self, class, error_key) ? NULL : publish_site(from, &linked);
    site = resolved_call_site(from, bci);
    if (site != NULL && exception_is(self, EXC_LINKAGE)) {
        exception_take(self);
        return site;
    }
    resolution_error_record(self, class, error_key);
    return NULL;
}

bool pool_is_polymorphic(const struct classfile *file, unsigned index) {
    return file->tags[index] == CONSTANT_METHODREF &&
           name_is_polymorphic(pool_text(file, file->constants[index].first), pool_member_name(file, index));
}

/* The method entry's own slot stays free for an instruction that names it with the wrong opcode. */
static void **polymorphic_slot(struct class *from, unsigned index) {
    return &from->resolved[from->file->constants[index].second];
}

const struct call_site *resolved_polymorphic(struct class *from, unsigned index) {
    /* Acquire: pairs with the release in resolve_polymorphic. */
    return __atomic_load_n(polymorphic_slot(from, index), __ATOMIC_ACQUIRE);
}

static bool link_polymorphic(struct thread *self, struct class *from, unsigned index, struct call_site *site) {
    struct class *class = resolve_class(self, from, from->file->constants[index].first);
    if (class == NULL)
        return false;
    enum linker linker = linker_named(pool_member_name(from->file, index));
    if (linker == LINKER_NONE)
        return upcall_link_polymorphic(self, from, class, index, site);
    if (from->package != class->package) {
        throw_new(self, EXC_ILLEGAL_ACCESS_ERROR, "class %s tried to access method %s.%s", from->external_name,
                  class->external_name, pool_member_name(from->file, index)->text);
        return false;
    }
    site->target = linker_method(linker, pool_member_descriptor(from->file, index));
    return call_site_keep_target(self, from, site);
}

const struct call_site *resolve_polymorphic(struct thread *self, struct class *from, unsigned index) {
    const struct call_site *site = resolved_polymorphic(from, index);
    if (site != NULL || resolution_error_rethrow(self, from, index))
        return site;
    struct call_site linked = {0};
    if (!link_polymorphic(self, from, index, &linked)) {
        resolution_error_record(self, from, index);
        return NULL;
    }
    void *unlinked = NULL;
    __atomic_compare_exchange_n(polymorphic_slot(from, index), &unlinked, site_copy(from, &linked), false,
                                __ATOMIC_RELEASE, __ATOMIC_RELAXED);
    return resolved_polymorphic(from, index);
}
