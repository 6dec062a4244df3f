/* Deferred, coalesced reference counting (GC Handbook, 5.3 and 5.4). An object is freed when nothing points to it, and
 * nothing is traced. So a dead cycle is never freed, unless -XX:+CollectCycles adds a backup trace.
 *
 * Mutators allocate from marksweep's free list; for small objects, each takes a batch of cells, pieces of one size.
 * They change no count. Counting is deferred: roots have no barrier, and are counted afresh in each pause. It is
 * coalesced: the write barrier logs only the value that a slot had at the last pause (update_log.h). An object is new
 * until its first pause, and old after it. A new object's slots are not logged, as none has been counted yet.
 *
 * Each time the program has allocated or logged a little more, a short pause brings the counts up to date:
 *
 *     increment   the roots; the slots of new objects; and what each logged slot holds now
 *     decrement   the last pause's roots; what each logged slot held; and the slots of each object that reaches 0
 *     free        every object whose count is 0: it becomes a hole of the free list at once
 *
 * All the increments come first, so a count that reaches 0 is final, unless a soft reference or a finalizer keeps
 * the object. So, unlike the Handbook's, the zero count table is only a work list, and is empty between pauses.
 *
 * Invariant, at the end of a pause: an object's count (counts.h) is the number of strong slots in the heap that point
 * to it, plus its entries in `counts_held`, and is not 0. The logs and the lists below are empty. */
#include "audit.h"
#include "backup_trace.h"
#include "batching.h"
#include "common/update_log.h"
#include "counts.h"
#include "references.h"

#include "common/cells.h"
#include "common/free_list_sizing.h"
#include "common/tracer.h"

/* Each pause looks at every root and Reference. So that this stays a small part of the work, the interval between
 * pauses is at least this many bytes of allocation for each of them. */
enum { BYTES_PER_EXAMINED = 128 };
enum { MANAGER_COUNTS, MANAGER_CYCLES };

static bool collects_cycles;
static uint64_t least_interval_bytes = MB;

static const struct flag flags[] = {
    {"CollectCycles", FLAG_BOOL, &collects_cycles, "free dead cycles too, by tracing when the heap has filled up"},
    {"CountingInterval", FLAG_SIZE, &least_interval_bytes, "allocation between pauses; more if there are many roots",
     8 * KB, 32ULL * 1024 * MB},
    {NULL},
};

static struct free_list heap;
static size_t interval_bytes; /* the next pause is due after this much allocation and logging, the backlog */
static bool is_trace_due;
static uint64_t freed_count;

struct new_object {
    narrow_ref object;
    uint32_t size_words;
};

static ARRAY(struct new_object) new_objects; /* made since the last pause, unused cells included */
static object_list pending_decrements;
static object_list zero_count_table; /* objects whose count is 0, and whose slots have yet to be decremented */
static object_list dead_old_objects;

/* Increment */

/* The counts that the last pause gave its roots are now to be decremented, so the two lists change places. */
static void increment_roots(void) {
    object_list empty = pending_decrements;
    pending_decrements = counts_held;
    counts_held = empty;
    roots_scan(ROOTS_STRONG | ROOTS_CLASSES, counts_hold, NULL);
}

/* A new object starts with a count of 0, so it goes in the zero count table; but only if it has slots to decrement. */
ALWAYS_INLINE void increment_new_object(struct object *object, const struct layout *layout, size_t size_bytes,
                                        void *increments) {
    layout_scan(layout, object, batch_add, increments);
    references_note(object, layout);
    ARRAY_PUSH(&new_objects, (struct new_object){ref_encode(object), (uint32_t)(size_bytes / OBJECT_ALIGN_BYTES)});
    ARRAY_PUSH(&zero_count_table, ref_encode(object));
    zero_count_table.count -= !layout_has_slots(layout); /* Takes it out again, with no branch to mispredict. */
}

static void increment_new_objects(struct update_log *log) {
    BATCH(increments, counts_increment_all);
    for_each_object(&log->new_memory, increment_new_object, &increments);
    batch_flush(&increments);
    log->new_memory.count = 0;
}

/* However often a slot was written, only its first and last values matter. */
static void increment_logged_slots(struct update_log *log) {
    const struct logged_store *stores = log->stores.items;
    for (size_t i = 0, count = log->stores.count; i < count; i++) {
        prefetch_stores_after(stores, i, count);
        ASSERT(!log_bit_test(stores[i].slot));
        counts_increment_target(stores[i].slot);
        log_bit_set(stores[i].slot);
        if (stores[i].old_value != 0)
            ARRAY_PUSH(&pending_decrements, stores[i].old_value);
    }
    log->stores.count = 0;
}

/* Decrement */

/* An object that reaches 0 joins the zero count table. */
static void decrement_all(const narrow_ref *targets, size_t count) {
    ARRAY_RESERVE(&zero_count_table, count);
    narrow_ref *top = zero_count_table.items + zero_count_table.count;
    if (steps_are_recorded()) {
        for (size_t i = 0; i < count; i++)
            if (count_change_and_record(ref_decode(targets[i]), false))
                *top++ = targets[i];
    } else {
        for (size_t i = 0; i < count; i++) {
            *top = targets[i];
            top += count_decrement(ref_decode(targets[i]));
        }
    }
    zero_count_table.count = (size_t)(top - zero_count_table.items);
    count_decrements += count;
}

/* A dead object's slots are decremented in turn. The table is the work list, so a long chain needs no recursion. */
static void decrement(void) {
    const struct layout *layouts = gc_host->layouts;
    counts_filter(&zero_count_table, true); /* Drops the new objects that have been incremented. */
    BATCH(decrements, decrement_all);
    for (size_t i = 0; i < pending_decrements.count; i++)
        batch_add(&decrements, &pending_decrements.items[i]);
    pending_decrements.count = 0;
    for (batch_flush(&decrements); zero_count_table.count > 0; batch_flush(&decrements)) {
        while (zero_count_table.count > 0) {
            struct object *dead = ref_decode(zero_count_table.items[--zero_count_table.count]);
            ASSERT(count_is_zero(dead));
            if (dead->status & COUNT_IS_OLD)
                ARRAY_PUSH(&dead_old_objects, ref_encode(dead));
            layout_scan(layout_of(layouts, dead), dead, batch_add, &decrements);
        }
    }
}

/* Free */

static void free_dead_old_objects(struct free_run *run) {
    counts_filter(&dead_old_objects, true); /* Drops those that reference processing has revived. */
    const narrow_ref *dead = dead_old_objects.items;
    for (size_t i = 0, count = dead_old_objects.count; i < count; i++) {
        prefetch_object_records(heap.occupied, dead[index_ahead(i, PREFETCH_DISTANCE, count)]);
        char *start = (char *)ref_decode(dead[i]);
        size_t size_bytes = object_bytes((struct object *)start);
        log_bits_clear(start, start + size_bytes);
        free_list_free(run, start, size_bytes);
    }
    freed_count += dead_old_objects.count;
    dead_old_objects.count = 0;
}

/* Nothing points to an unused cell, so those are freed here too. A survivor becomes old, and its slots get the barrier.
 */
static void free_dead_new_objects(struct free_run *run) {
    const struct new_object *made = new_objects.items;
    uint64_t dead_count = 0;
    for (size_t i = 0, count = new_objects.count; i < count; i++) {
        prefetch_object_records(heap.occupied, made[index_ahead(i, 2 * PREFETCH_DISTANCE, count)].object);
        struct object *object = ref_decode(made[i].object);
        size_t size_bytes = (size_t)made[i].size_words * OBJECT_ALIGN_BYTES;
        if (count_is_zero(object)) {
            dead_count += !object_is_filler(object);
            free_list_free(run, (char *)object, size_bytes);
        } else {
            object->status |= COUNT_IS_OLD;
            log_bits_set(object, object_layout(object), size_bytes);
        }
    }
    freed_count += dead_count;
    new_objects.count = 0;
}

/* The pause. Returns how many weak roots and referents it had to look at. */
static size_t update_counts(struct update_log *log, bool keeps_soft_referents) {
    ASSERT(new_objects.count == 0 && zero_count_table.count == 0 && pending_decrements.count == 0);
    gc_host->phase("Roots");
    increment_roots();
    gc_host->phase("Increment");
    increment_new_objects(log);
    increment_logged_slots(log);
    if (keeps_soft_referents)
        references_hold_soft();

    gc_host->phase("Decrement");
    ASSERT(log->new_memory.count == 0 && log->stores.count == 0);
    decrement();
    gc_host->phase("References");
    ASSERT(zero_count_table.count == 0 && pending_decrements.count == 0);
    size_t examined_count = references_process();

    gc_host->phase("Free");
    free_list_plan_coalescing(&heap);
    struct free_run run = {.space = &heap};
    free_dead_old_objects(&run);
    free_dead_new_objects(&run);
    free_list_flush(&run);
    return examined_count;
}

/* An ordinary request is an allocation's first. System.gc() asks for more effort, as does one that fails again. */
static bool will_collect_fully(const struct collection_request *request) {
    return collects_cycles && (is_trace_due || request->effort != EFFORT_ORDINARY);
}

static void collect(const struct collection_request *request, struct pause_report *report) {
    bool is_ordinary = request->effort == EFFORT_ORDINARY, is_due = update_log_backlog_bytes() >= interval_bytes;
    bool traces = will_collect_fully(request);
    size_t unusable_bytes = free_list_begin_collection(&heap, is_due ? 0 : request->needed_bytes);
    cells_abandon_all(&heap);
    struct update_log *log = update_log_gather();
    size_t store_count = log->stores.count, examined_count = 0;
    if (traces)
        backup_trace_run(&heap, log);
    else
        examined_count = update_counts(log, is_ordinary);
    is_trace_due = backup_trace_is_due(heap.used_bytes);

    examined_count += counts_held.count + references_all.count;
    interval_bytes = MAX(least_interval_bytes, examined_count * BYTES_PER_EXAMINED);
    free_list_end_collection(&heap, request->needed_bytes, unusable_bytes + interval_bytes);
    /* The same slots are likely to be stored into again, and a pause each time would leave nothing to coalesce. */
    interval_bytes += store_count * STORE_WEIGHT_BYTES;

    report->name = traces ? "Full" : is_ordinary ? "Young (Count)" : "Full (Count)"; /* as log readers know them */
    report->manager = traces ? MANAGER_CYCLES : MANAGER_COUNTS;
    report->is_complete = traces || !is_ordinary;
    if (is_due && request->needed_bytes != 0)
        report->cause = "Counting Interval";
}

/* Called when the thread's own list of cells has none of this size. NULL asks for a pause. */
static struct object *allocate(struct mutator *mutator, size_t size_bytes) {
    if (update_log_backlog_bytes() >= interval_bytes)
        return NULL;
    return cells_allocate(&heap, mutator, size_bytes, update_log_add_new_memory);
}

static void initialize(const struct host *host, struct barriers *barriers) {
    module_initialize(host);
    free_list_initialize(&heap, "Heap", host->heap_base, host->initial_bytes, host->max_bytes);
    update_log_initialize(barriers);
    midden_collector.leaks_cycles = !collects_cycles;
    interval_bytes = least_interval_bytes;
}

static size_t spaces(struct space_usage usage[SPACES_MAX]) {
    usage[0] = free_list_usage(&heap);
    return 1;
}

static void walk(extent_visitor *visit, void *context) {
    free_list_walk(&heap, visit, context);
}

static void verify(void) {
    free_list_verify(&heap);
    audit_heap(&heap);
}

/* A thread's unused cells are in its log as new memory, so the next pause frees them. */
struct collector midden_collector = {
    .abi_version = MIDDEN_ABI_VERSION,
    .name = "refcount",
    .summary = "deferred, coalescing reference counts; leaks cycles",
    .flag_tables = (const struct flag *const[]){flags, fit_flags, sizing_flags, worklist_flags, NULL},
    .counters =
        (const struct counter[]){
            {"increments", "counts raised", &count_increments},
            {"decrements", "counts lowered", &count_decrements},
            {"freed_objects", "objects freed because their count was 0", &freed_count},
            {"count_overflows", "times that a count outgrew the header", &count_overflows},
            WORKLIST_COUNTER,
            {NULL},
        },
    .managers = (const char *const[]){[MANAGER_COUNTS] = "Reference Counts", [MANAGER_CYCLES] = "Backup Trace", NULL},
    .leaks_cycles = true,
    .wants_spare_addresses = true,
    .initialize = initialize,
    .attach = update_log_attach,
    .detach = update_log_detach,
    .allocate = allocate,
    .collect = collect,
    .will_collect_fully = will_collect_fully,
    .spaces = spaces,
    .walk = walk,
    .verify = verify,
    .check_edge = audit_edge,
};
