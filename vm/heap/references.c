/* Java's four strengths of reference, once for every collector (java.lang.ref; GC Handbook, chapter 12).
 * A collection only ever clears a referent. It links nothing, as that would need the collector's barriers: the
 * references wait in a list of roots, and the handler thread links them as any mutator would. */
#include "vm/heap/references.h"

#include "vm/base/clock.h"
#include "vm/base/vector.h"
#include "vm/heap/access.h"
#include "vm/heap/host.h"
#include "vm/heap/options.h"
#include "vm/heap/reference_processing.h"
#include "vm/heap/root_scan.h"
#include "vm/heap/root_tables.h"
#include "vm/library/known.h"
#include "vm/thread/safepoint.h"

struct pending {
    narrow_ref reference;
    narrow_ref finalizee; /* keeps a final reference's referent until the reference is marked inactive */
};

typedef VECTOR(struct object *) reference_list;

/* The lock guards `pending` between running threads, and its count against the handler, who waits safe. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t announced = PTHREAD_COND_INITIALIZER;
static VECTOR(struct pending) pending;

/* Guarded by the stopped world, or used by the one working thread that processes references. */
static reference_list undecided[REFERENCE_PHANTOM + 1]; /* by kind: those whose referent has not been reached */
static bool clears_all_soft, awaits_unloading;
static int64_t soft_clock_ms, soft_lifetime_ms;

void references_clear_all_soft(bool clear_all) {
    clears_all_soft = clear_all;
}

/* HotSpot's least-recently-used policy: SoftReference.get copies the clock into the reference's timestamp. */
void references_note_usage(size_t used_bytes) {
    size_t free_bytes = used_bytes < host.max_bytes ? host.max_bytes - used_bytes : 0;
    soft_lifetime_ms = (int64_t)(free_bytes / MEGABYTE * heap_options.soft_ms_per_mb);
    const struct class *soft = known.soft_reference_class;
    if (soft == NULL || soft->mirror == NULL || class_mirror(soft) == NULL)
        return;
    soft_clock_ms = (int64_t)(clock_uptime_ns() / NS_PER_MS);
    FIELD_AT(int64_t, class_mirror(soft), known.soft_reference_clock_offset) = soft_clock_ms;
}

static enum reference_kind kind_of(const struct object *reference) {
    return layout_of(layout_table, reference)->reference_kind;
}

static bool is_active(struct object *final_reference) {
    return __atomic_load_n(object_slot(final_reference, known.reference_next_offset), __ATOMIC_RELAXED) == 0;
}

/* Relaxed: a mutator may be storing a later time, which the pause will see. */
bool reference_is_recently_used(struct object *reference) {
    if (kind_of(reference) != REFERENCE_SOFT || clears_all_soft)
        return false;
    int64_t *used_ms = &FIELD_AT(int64_t, reference, known.soft_reference_timestamp_offset);
    return soft_clock_ms - __atomic_load_n(used_ms, __ATOMIC_RELAXED) <= soft_lifetime_ms;
}

static bool holds_strongly(struct object *reference) {
    return reference_is_recently_used(reference) || (kind_of(reference) == REFERENCE_FINAL && !is_active(reference));
}

/* Relaxed: beside a concurrent collector, a mutator may be clearing it. */
static narrow_ref peek_referent(struct object *reference) {
    return __atomic_load_n(referent_slot(reference), __ATOMIC_RELAXED);
}

static bool is_dead(const struct liveness *liveness, narrow_ref referent) {
    return liveness->survivor(liveness->context, ref_decode(referent)) == NULL;
}

/* Runs until keeping referents finds no more references. As on HotSpot, a reference that only a finalizable object
 * leads to is strong for this collection: that is `keep_all`. */
static void discover(const struct liveness *liveness, bool keep_all) {
    for (bool kept_any = true; kept_any;) {
        liveness->complete(liveness->context);
        kept_any = false;
        for (struct object *reference; (reference = liveness->next_reference(liveness->context)) != NULL;) {
            if (kind_of(reference) == REFERENCE_NONE)
                fatal("next_reference gave the %s at %p, which is no Reference",
                      host.class_name(object_class_index(reference)), (void *)reference);
            narrow_ref referent = peek_referent(reference);
            if (referent == 0)
                continue;
            if (keep_all || holds_strongly(reference) || !is_dead(liveness, referent)) {
                liveness->keep_alive(liveness->context, referent_slot(reference));
                kept_any = true;
            } else {
                VECTOR_PUSH(&undecided[kind_of(reference)], reference);
            }
        }
    }
}

/* Clears a dead referent and returns it; keeps a live one. A reference that was listed twice, or that the program has
 * cleared, gives 0. */
static narrow_ref clear_if_dead(const struct liveness *liveness, struct object *reference) {
    narrow_ref *slot = referent_slot(reference), referent = peek_referent(reference);
    if (referent == 0)
        return 0;
    if (!is_dead(liveness, referent)) {
        liveness->keep_alive(liveness->context, slot);
        return 0;
    }
    if (liveness->is_concurrent)
        return __atomic_exchange_n(slot, 0, __ATOMIC_SEQ_CST);
    *slot = 0;
    return referent;
}

static void clear_dead_referents(const struct liveness *liveness, reference_list *references) {
    for (size_t i = 0; i < references->count; i++)
        if (clear_if_dead(liveness, references->items[i]) != 0)
            VECTOR_PUSH(&pending, (struct pending){.reference = ref_encode(references->items[i])});
    references->count = 0;
}

/* All are judged before any is revived, so objects that die together are finalized together. Meanwhile the referent
 * is set aside, which makes a second listing of its reference harmless. No mutator reads an active one's referent. */
static void revive_for_finalizers(const struct liveness *liveness, reference_list *references) {
    size_t first = pending.count;
    for (size_t i = 0; i < references->count; i++) {
        narrow_ref finalizee = clear_if_dead(liveness, references->items[i]);
        if (finalizee != 0)
            VECTOR_PUSH(&pending, (struct pending){ref_encode(references->items[i]), finalizee});
    }
    references->count = 0;
    for (size_t i = first; i < pending.count; i++)
        __atomic_store_n(referent_slot(ref_decode(pending.items[i].reference)), pending.items[i].finalizee,
                         __ATOMIC_RELAXED);
    for (size_t i = first; i < pending.count; i++)
        liveness->keep_alive(liveness->context, referent_slot(ref_decode(pending.items[i].reference)));
    discover(liveness, true);
    for (size_t i = first; i < pending.count; i++)
        pending.items[i].finalizee = peek_referent(ref_decode(pending.items[i].reference));
}

static void end_trace(const struct liveness *liveness) {
    awaits_unloading = false;
    root_tables_end_trace(liveness);
    roots_note_idle_threads(liveness);
}

/* A background thread does the rest after its pause. */
void references_unload_classes(const struct liveness *liveness) {
    end_trace(liveness);
    if (thread_current() != NULL)
        root_tables_unload();
}

void references_process(const struct liveness *liveness) {
    if (liveness->is_mature != NULL && (liveness->unloads_classes || liveness->is_concurrent))
        fatal("a young collection cannot unload classes or be concurrent, but `is_mature` is set with one of those");
    if (awaits_unloading)
        fatal("a concurrent `process_references` must be followed by `unload_classes`, before the next trace ends");
    awaits_unloading = true;
    discover(liveness, false);
    pthread_mutex_lock(&lock);
    clear_dead_referents(liveness, &undecided[REFERENCE_SOFT]);
    clear_dead_referents(liveness, &undecided[REFERENCE_WEAK]);
    revive_for_finalizers(liveness, &undecided[REFERENCE_FINAL]);
    if (undecided[REFERENCE_PHANTOM].count > 0) {
        clear_dead_referents(liveness, &undecided[REFERENCE_PHANTOM]);
        liveness->complete(liveness->context);
    }
    pthread_mutex_unlock(&lock);
    root_tables_sweep_weak(liveness);
    if (liveness->is_concurrent)
        return;
    end_trace(liveness);
    root_tables_unload();
}

void references_visit_pending(root_visitor *visit, void *context) {
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < pending.count; i++) {
        struct pending *entry = &pending.items[i];
        visit(context, (narrow_ref *const[]){&entry->reference, &entry->finalizee}, entry->finalizee != 0 ? 2 : 1);
    }
    pthread_mutex_unlock(&lock);
}

bool references_pending(void) {
    pthread_mutex_lock(&lock);
    bool any = pending.count > 0;
    pthread_mutex_unlock(&lock);
    return any;
}

void references_announce_pending(void) {
    if (references_pending())
        pthread_cond_broadcast(&announced);
}

void references_await_pending(struct thread *self) {
    thread_enter_safe(self);
    pthread_mutex_lock(&lock);
    while (pending.count == 0)
        pthread_cond_wait(&announced, &lock);
    pthread_mutex_unlock(&lock);
    thread_leave_safe(self);
}

struct object *references_take_pending(struct mutator *mutator) {
    struct object *first = NULL;
    pthread_mutex_lock(&lock);
    for (size_t i = pending.count; i-- > 0;) {
        struct object *reference = root_load(&pending.items[i].reference);
        root_note_removal(pending.items[i].reference);
        root_note_removal(pending.items[i].finalizee);
        /* The library's mark of an inactive final reference, whose referent is strong from now on. */
        if (pending.items[i].finalizee != 0)
            field_store_ref(mutator, reference, known.reference_next_offset, reference);
        field_store_ref(mutator, reference, known.reference_discovered_offset, first);
        first = reference;
    }
    VECTOR_FREE(&pending);
    pthread_mutex_unlock(&lock);
    return first;
}
