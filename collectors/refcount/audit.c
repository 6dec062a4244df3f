#include "audit.h"

#include "common/update_log.h"
#include "counts.h"

const char *audit_edge(struct object *holder, narrow_ref *slot) {
    (void)holder;
    const struct object *target = ref_decode(*slot);
    if (log_bit_test(slot) && (!(target->status & COUNT_IS_OLD) || count_is_zero(target)))
        return "a slot whose log bit is set has not changed since it was counted, so its target has a count";
    return NULL;
}

struct audit {
    uint64_t counted, expected;
    bool is_settled; /* no counted slot has changed since the pause */
};

static void audit_slot(void *context, narrow_ref *slot) {
    struct audit *audit = context;
    audit->expected += *slot != 0;
    audit->is_settled = audit->is_settled && log_bit_test(slot);
}

static void audit_extent(void *context, enum extent_kind kind, char *start, char *end) {
    struct audit *audit = context;
    for (char *next = start; kind == EXTENT_OBJECTS && next < end; next += object_bytes((struct object *)next)) {
        struct object *object = (struct object *)next;
        if (!(object->status & COUNT_IS_OLD))
            continue;
        if (count_is_zero(object))
            gc_host->fatal("the %s at %p has a count of 0, but was not freed",
                           gc_host->class_name(object_class_index(object)), (void *)object);
        audit->counted += count_of(object);
        layout_scan(object_layout(object), object, audit_slot, audit);
    }
}

void audit_heap(const struct free_list *heap) {
    struct audit audit = {.expected = counts_held.count, .is_settled = true};
    free_list_walk(heap, audit_extent, &audit);
    if (audit.is_settled && audit.counted != audit.expected)
        gc_host->fatal("the counts add up to %lu, but %lu slots and roots point to objects", audit.counted,
                       audit.expected);
}
