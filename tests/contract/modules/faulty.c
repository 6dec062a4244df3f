/* A sound collector, linked in as `wrapped`, with one fault added by -XX:Fault. The checks must name each. */
#include <midden/collector.h>

#include <string.h>
#include <unistd.h>

/* clang-format off */
#define FAULTS(X)                                                                                             \
    X(none) X(lost_root) X(missed_barrier) X(copied_twice) X(hidden_garbage) X(missing_bytes) X(dirty_memory) \
    X(lost_hash) X(strong_weak_roots) X(hidden_moves) X(hang) X(no_card_groups) X(no_slow_path) \
    X(claimed_in_buffer)
/* clang-format on */
#define AS_ENUM(name) FAULT_##name,
#define AS_TEXT(name) #name,
enum fault { FAULTS(AS_ENUM) };

enum { TABLES_MAX = 16 };

extern struct collector wrapped;
struct collector midden_collector;

static unsigned fault;
static const struct flag flags[] = {
    {"Fault", FLAG_CHOICE, &fault, "what to do wrong", .choices = (const char *const[]){FAULTS(AS_TEXT) NULL}},
    {NULL},
};

static const struct host *host;
static struct host crooked_host;

struct root_call {
    root_visitor *visit;
    void *context;
};

static void drop_last_root(void *context, narrow_ref *const *slots, size_t count) {
    const struct root_call *call = context;
    call->visit(call->context, slots, count - (count > 1));
}

static void scan_roots(unsigned root_sets, root_visitor *visit, void *context) {
    if (fault == FAULT_lost_root)
        host->scan_roots(root_sets, drop_last_root, &(struct root_call){visit, context});
    else
        host->scan_roots(root_sets | (fault == FAULT_strong_weak_roots ? ROOTS_WEAK : 0), visit, context);
}

static void initialize(const struct host *real_host, struct barriers *barriers) {
    host = real_host;
    crooked_host = *host;
    crooked_host.scan_roots = scan_roots;
    wrapped.initialize(&crooked_host, barriers);
    if (fault == FAULT_missed_barrier)
        barriers->kinds = 0;
    if (fault == FAULT_no_card_groups)
        barriers->card_table.groups = NULL;
    if (fault == FAULT_no_slow_path)
        barriers->kinds |= BARRIER_CALL_WRITE;
    if (fault != FAULT_claimed_in_buffer)
        midden_collector.claim_site = NULL;
    midden_collector.moves_objects = fault != FAULT_hidden_moves;
}

static uint32_t claim_site(const char *site, uint32_t class_index) {
    (void)site;
    return strcmp(host->class_name(class_index), "Pair") == 0;
}

/* Only for a claimed site can the buffer still have room. */
static struct object *allocate(struct mutator *mutator, size_t size_bytes) {
    if (mutator->site_tag != 0 && size_bytes <= (size_t)(mutator->limit - mutator->top))
        return (struct object *)mutator->top;
    struct object *object = wrapped.allocate(mutator, size_bytes);
    if (fault == FAULT_dirty_memory && object != NULL && size_bytes > 16)
        ((char *)object)[size_bytes - 1] = 1;
    return object;
}

static void damage_roots(void *context, narrow_ref *const *slots, size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct object *object = ref_decode(*slots[i]);
        size_t size_bytes = layout_object_bytes(layout_of(host->layouts, object), object);
        if (fault == FAULT_lost_hash)
            object->hash = 0;
        struct object *copy = fault == FAULT_copied_twice ? wrapped.allocate(context, size_bytes) : NULL;
        if (copy != NULL)
            *slots[i] = ref_encode(memcpy(copy, object, size_bytes));
    }
}

static void collect(const struct collection_request *request, struct pause_report *report) {
    wrapped.collect(request, report);
    while (fault == FAULT_hang)
        pause();
    size_t count;
    host->scan_roots(ROOTS_STRONG, damage_roots, host->mutators(&count)[0]);
}

struct walk_call {
    extent_visitor *visit;
    void *context;
};

/* Passes off the objects of one class, which the scenario keeps none of, as free memory. */
static void hide_garbage(const struct walk_call *call, char *start, char *end) {
    for (char *at = start; at < end && object_class_index((struct object *)at) != 0;) {
        const struct object *object = (struct object *)at;
        char *next = at + layout_object_bytes(layout_of(host->layouts, object), object);
        bool is_hidden = strcmp(host->class_name(object_class_index(object)), "int[]") == 0;
        call->visit(call->context, is_hidden ? EXTENT_FREE : EXTENT_OBJECTS, at, next);
        start = at = next;
    }
    call->visit(call->context, EXTENT_OBJECTS, start, end);
}

static void misreport(void *context, enum extent_kind kind, char *start, char *end) {
    const struct walk_call *call = context;
    if (fault == FAULT_hidden_garbage && kind == EXTENT_OBJECTS)
        hide_garbage(call, start, end);
    else if (fault != FAULT_missing_bytes || kind != EXTENT_RESERVE)
        call->visit(call->context, kind, start, end);
}

static void walk(extent_visitor *visit, void *context) {
    wrapped.walk(misreport, &(struct walk_call){visit, context});
}

__attribute__((constructor)) static void wrap(void) {
    static const struct flag *tables[TABLES_MAX] = {flags};
    for (size_t i = 0; wrapped.flag_tables[i] != NULL; i++)
        tables[i + 1] = wrapped.flag_tables[i];
    midden_collector = wrapped;
    midden_collector.name = "faulty";
    midden_collector.flag_tables = tables;
    midden_collector.initialize = initialize;
    midden_collector.allocate = allocate;
    midden_collector.claim_site = claim_site;
    midden_collector.collect = collect;
    midden_collector.walk = walk;
}
