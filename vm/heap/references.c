/* Java's four strengths of reference, once for every collector (java.lang.ref; GC Handbook, chapter 12).
 * A pause only ever clears a referent. It links nothing, as that would need the collector's barriers: the references
 * wait in a list of roots, and the handler thread links them as any mutator would. */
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

/* Guarded by the stopped world. */
static reference_list undecided[REFERENCE_PHANTOM + 1]; /* by kind: those whose referent has not been reached */
static bool clears_all_soft;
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
    return *object_slot(final_reference, known.reference_next_offset) == 0;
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

static bool referent_is_dead(const struct liveness *liveness, struct object *reference) {
    return liveness->survivor(liveness->context, ref_decode(*referent_slot(reference))) == NULL;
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
            if (*referent_slot(reference) == 0)
                continue;
            if (keep_all || holds_strongly(reference) || !referent_is_dead(liveness, reference)) {
                liveness->keep_alive(liveness->context, referent_slot(reference));
                kept_any = true;
            } else {
                VECTOR_PUSH(&undecided[kind_of(reference)], reference);
            }
        }
    }
}

static void clear_dead_referents(const struct liveness *liveness, reference_list *references) {
    for (size_t i = 0; i < references->count; i++) {
        struct object *reference = references->items[i];
        if (*referent_slot(reference) == 0) /* It was listed twice. */
            continue;
        if (referent_is_dead(liveness, reference)) {
            *referent_slot(reference) = 0;
            VECTOR_PUSH(&pending, (struct pending){.reference = ref_encode(reference)});
        } else {
            liveness->keep_alive(liveness->context, referent_slot(reference));
        }
    }
    references->count = 0;
}

/* All are judged before any is revived, so objects that die together are finalized together. Meanwhile the referent
 * is set aside, which makes a second listing of its reference harmless. */
static void revive_for_finalizers(const struct liveness *liveness, reference_list *references) {
    size_t first = pending.count;
    for (size_t i = 0; i < references->count; i++) {
        struct object *reference = references->items[i];
        narrow_ref *slot = referent_slot(reference);
        if (*slot == 0)
            continue;
        if (referent_is_dead(liveness, reference)) {
            VECTOR_PUSH(&pending, (struct pending){ref_encode(reference), *slot});
            *slot = 0;
        } else {
            liveness->keep_alive(liveness->context, slot);
        }
    }
    references->count = 0;
    for (size_t i = first; i < pending.count; i++)
        *referent_slot(ref_decode(pending.items[i].reference)) = pending.items[i].finalizee;
    for (size_t i = first; i < pending.count; i++)
        liveness->keep_alive(liveness->context, referent_slot(ref_decode(pending.items[i].reference)));
    discover(liveness, true);
    for (size_t i = first; i < pending.count; i++)
        pending.items[i].finalizee = *referent_slot(ref_decode(pending.items[i].reference));
}

void references_process(const struct liveness *liveness) {
    if (liveness->unloads_classes && liveness->is_mature != NULL)
        fatal("a young collection cannot unload classes: `is_mature` and `unloads_classes` are both set");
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
    root_tables_sweep(liveness);
    roots_note_idle_threads(liveness);
}

void references_visit_pending(slot_visitor *visit, void *context) {
    for (size_t i = 0; i < pending.count; i++) {
        visit(context, &pending.items[i].reference);
        visit(context, &pending.items[i].finalizee);
    }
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
        struct object *reference = ref_decode(pending.items[i].reference);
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
