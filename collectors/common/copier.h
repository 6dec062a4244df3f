/* Generational copying, one slot at a time (GC Handbook, chapters 4, 9 and 14). Runs with the world stopped.
 *
 * The collection set is the part of the heap that this pause empties. The whole algorithm is
 *
 *     for each root, and each remembered slot:   copier_visit(slot)
 *     while the work list has an item:           copier_visit(slot), or copier_scan(copy), which pushes its slots
 *
 * A visit copies the slot's target unless it has been forwarded already, updates the slot, and puts a new
 * copy on the work list. That list is a stack, so objects are copied depth first. A young object goes to a survivor
 * space and ages by one; once its age reaches the tenuring threshold it is promoted to the old generation instead.
 * Garbage is never touched: it is whatever remains in the collection set at the end.
 *
 * Invariant: a slot of a copy that points into the collection set is on a work list, or its object is.
 * fast/copy_loop.c runs these steps with prefetching, and on a team of worker threads if the collector has one. The
 * first worker is the leader; appel has no other. */
#ifndef COMMON_COPIER_H
#define COMMON_COPIER_H

#include "common/generations/copy_buffer.h"
#include "common/remembered.h"
#include "common/tracer.h"

#include <midden/policy.h>

/* What this pause does with the objects in one part of the heap. The order matters: the last two are the
 * collection set. With one young range, as in appel, there are only COPIER_IGNORED and COPIER_YOUNG; the rest is g1's.
 */
enum copier_fate {
    COPIER_IGNORED,  /* old, and not collected */
    COPIER_TRACKED,  /* old and not collected, but the collector keeps a remembered set of the slots that point here */
    COPIER_UNMOVED,  /* young but too large to copy: freed in place unless it is reached */
    COPIER_SURVIVOR, /* the copies that stay young */
    COPIER_YOUNG,    /* in the collection set, and copied according to age */
    COPIER_OLD,      /* in the collection set, and copied to the old generation */
};

struct copier;

/* The heap, as one collection sees it. Any worker may call the functions. */
struct copy_plan {
    /* The fates are a table, indexed by `ref >> fate_shift`. Or that is NULL, and one range of references is young. */
    const uint8_t *fates;
    unsigned fate_shift;
    narrow_ref young_first, young_count;

    unsigned threshold;       /* objects of this age are promoted */
    size_t survivor_bytes;    /* the room for those that are not */
    narrow_ref *crossing_map; /* optional: finds the objects on a card, and promoted ones are recorded in it */
    struct copy_source source;
    /* The object found no room, and stays where it is with STATUS_SELF_FORWARDED set. */
    void (*note_failure)(struct object *object);
    /* With a table: this slot in the heap points to an object that is neither ignored nor in the collection set. */
    void (*note_reference)(struct copier *self, narrow_ref *slot);
};

/* One worker. Its work list holds slots and grey copies. */
struct copier {
    _Alignas(CACHE_LINE_BYTES) struct tracer tracer;
    struct copy_buffer buffers[COPY_BUFFER_KINDS];
    struct copy_plan plan;
    const struct layout *layouts;
    bool has_failed;
    size_t to_old_bytes, old_to_old_bytes;
    uint64_t bytes_by_age[AGE_COUNT];
};

struct copy_totals {
    size_t promoted_bytes, survivor_bytes, copied_bytes;
    uint64_t bytes_by_age[AGE_COUNT];
};

/* A collection, in order. `copiers_prepare` is optional: a mutator does in it what the first pause would have to.
 * The caller fills the remembered set, and gives each root to the leader that `copiers_begin` returns. */
void copiers_prepare(void);
struct copier *copiers_begin(const struct copy_plan *plan);
extern struct remembered_set copiers_remembered_set;
void copier_visit_root(struct copier *self, narrow_ref *slot); /* it points into the collection set */
void copiers_copy_reachable(void);
void copiers_process_references(struct liveness liveness); /* given `survivor`, `keep_alive` and perhaps `is_mature` */
struct copy_totals copiers_end(void);

/* The steps. Where `mode` is a constant, the compiler leaves out the tests of it. */
enum copy_mode {
    COPY_BY_TABLE = 1 << 0, /* the plan has a table of fates */
    COPY_SHARED = 1 << 1,   /* other workers are copying too */
    COPY_ROOT = 1 << 2,     /* the slot is outside the heap, and so has no card */
};

/* An object's header as one word, which workers race to replace with a forwarding address. */
union copier_header {
    struct object fields;
    uint64_t bits;
};

/* For when the usual buffer is full: finds other room and copies there, or leaves the object in place. */
struct object *copier_evacuate_slowly(struct copier *self, narrow_ref *slot, union copier_header header,
                                      size_t size_bytes, enum copy_mode mode);

ALWAYS_INLINE struct copier *copier_of(void *tracer) {
    return CONTAINER_OF(tracer, struct copier, tracer);
}

/* Null is COPIER_IGNORED. */
ALWAYS_INLINE enum copier_fate copier_fate(const struct copier *self, narrow_ref ref, enum copy_mode mode) {
    if (mode & COPY_BY_TABLE)
        return self->plan.fates[ref >> self->plan.fate_shift];
    return ref - self->plan.young_first < self->plan.young_count ? COPIER_YOUNG : COPIER_IGNORED;
}

ALWAYS_INLINE bool copier_needs_visit(const struct copier *self, narrow_ref ref, enum copy_mode mode) {
    return copier_fate(self, ref, mode) != COPIER_IGNORED;
}

/* The slot points to an object that stays young. If the slot itself is old, the next collection must find it. With a
 * table, the collector sees to it that the cards of young memory are never clean. */
ALWAYS_INLINE void copier_remember(const struct copier *self, narrow_ref *slot, enum copy_mode mode) {
    if (mode & COPY_ROOT)
        return;
    if (mode & COPY_BY_TABLE ? UNLIKELY(card_table_is_clean(&card_table, slot))
                             : copier_fate(self, ref_encode((struct object *)slot), mode) == COPIER_IGNORED)
        card_table_dirty(&card_table, slot);
}

/* Acquire: pairs with the release in `copier_claim`. */
ALWAYS_INLINE union copier_header copier_read_header(const struct object *object) {
    return (union copier_header){.bits = __atomic_load_n((const uint64_t *)object, __ATOMIC_ACQUIRE)};
}

/* The one worker that replaces the header copies and scans the object; a loser is given the winner's in `*old`.
 * Release, so that a worker which reads the new address also sees the fate of the memory there. */
ALWAYS_INLINE bool copier_claim(struct object *object, union copier_header *old, union copier_header new) {
    return __atomic_compare_exchange_n((uint64_t *)object, &old->bits, new.bits, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE);
}

/* The slot's target was reached before, and `header` says where it went. */
ALWAYS_INLINE void copier_forward(struct copier *self, narrow_ref *slot, union copier_header header,
                                  enum copy_mode mode) {
    narrow_ref ref = LIKELY(header.fields.status & STATUS_FORWARDED) ? header.fields.hash : *slot;
    *slot = ref;
    enum copier_fate fate = copier_fate(self, ref, mode);
    if (fate == COPIER_SURVIVOR || fate == COPIER_YOUNG)
        copier_remember(self, slot, mode);
}

/* Copies the slot's target into a buffer that has room. Returns the copy, or NULL if another worker was first. */
ALWAYS_INLINE struct object *copier_copy(struct copier *self, narrow_ref *slot, struct object *object,
                                         union copier_header header, size_t size_bytes, enum copy_buffer_kind kind,
                                         enum copy_mode mode) {
    struct object *copy = (struct object *)self->buffers[kind].top;
    union copier_header forwarded = {{header.fields.status | STATUS_FORWARDED, ref_encode(copy)}};
    if ((mode & COPY_SHARED) && !copier_claim(object, &header, forwarded)) {
        copier_forward(self, slot, header, mode);
        return NULL;
    }
    self->buffers[kind].top += size_bytes;
    if (mode & COPY_SHARED) { /* Others may still be trying for the header, so it is not read again. */
        copy_buffer_prefetch(copy);
        object_copy(copy + 1, object + 1, size_bytes - sizeof *object);
    } else {
        object_copy(copy, object, size_bytes);
        *(uint64_t *)object = forwarded.bits;
    }
    *slot = ref_encode(copy);

    if (kind & COPY_TO_OLD) {
        *(uint64_t *)copy = header.bits;
        if (self->plan.crossing_map != NULL)
            crossing_map_record(self->plan.crossing_map, copy, size_bytes);
        if (copier_fate(self, ref_encode(object), mode) == COPIER_OLD)
            self->old_to_old_bytes += size_bytes;
    } else {
        GC_ASSERT(object_age(&header.fields) < STATUS_AGE_MAX);
        *(uint64_t *)copy = header.bits + (1 << STATUS_AGE_SHIFT);
        self->bytes_by_age[object_age(&header.fields) + 1] += size_bytes;
        copier_remember(self, slot, mode);
    }
    if (copy == NULL)
        __builtin_unreachable();
    return copy;
}

ALWAYS_INLINE bool copier_promotes(const struct copier *self, const struct object *object, union copier_header header,
                                   enum copy_mode mode) {
    return object_age(&header.fields) >= self->plan.threshold ||
           copier_fate(self, ref_encode(object), mode) == COPIER_OLD;
}

/* The slot's target has not been reached before. Returns the object that this worker must now scan, if any. */
ALWAYS_INLINE struct object *copier_evacuate(struct copier *self, narrow_ref *slot, struct object *object,
                                             union copier_header header, size_t size_bytes, enum copy_mode mode) {
    if (!copier_promotes(self, object, header, mode)) {
        if (LIKELY(copy_buffer_has_room(&self->buffers[COPY_TO_SURVIVOR], size_bytes)))
            return copier_copy(self, slot, object, header, size_bytes, COPY_TO_SURVIVOR, mode);
    } else if (LIKELY(copy_buffer_has_room(&self->buffers[COPY_TO_OLD], size_bytes))) {
        return copier_copy(self, slot, object, header, size_bytes, COPY_TO_OLD, mode);
    }
    return copier_evacuate_slowly(self, slot, header, size_bytes, mode);
}

ALWAYS_INLINE bool copier_is_outside_collection_set(const struct copier *self, narrow_ref ref, enum copy_mode mode) {
    return (mode & COPY_BY_TABLE) && UNLIKELY(copier_fate(self, ref, mode) < COPIER_YOUNG);
}

/* The first step for a slot whose target is not ignored. True, with the target's header, if that has not been reached
 * before and must be evacuated. Otherwise the slot has now had all that it needs. */
ALWAYS_INLINE bool copier_is_first_visit(struct copier *self, narrow_ref *slot, union copier_header *header,
                                         enum copy_mode mode) {
    GC_ASSERT(copier_needs_visit(self, *slot, mode));
    if (copier_is_outside_collection_set(self, *slot, mode)) {
        self->plan.note_reference(self, slot);
        return false;
    }
    *header = copier_read_header(ref_decode(*slot));
    if (!(header->fields.status & (STATUS_FORWARDED | STATUS_SELF_FORWARDED)))
        return true;
    copier_forward(self, slot, *header, mode);
    return false;
}

ALWAYS_INLINE const struct layout *copier_layout(const struct copier *self, union copier_header header) {
    return &self->layouts[header.fields.status >> STATUS_CLASS_SHIFT];
}

/* Objects whose slots are not all in `ref_mask`. */
enum { COPIER_IRREGULAR_TRAITS = LAYOUT_REF_ARRAY | LAYOUT_FAR_REFS | LAYOUT_REFERENCE };

/* The steps together. */
ALWAYS_INLINE void copier_visit_in_mode(struct copier *self, narrow_ref *slot, enum copy_mode mode) {
    struct object *object = ref_decode(*slot);
    union copier_header header;
    if (!copier_is_first_visit(self, slot, &header, mode))
        return;
    const struct layout *layout = copier_layout(self, header);
    struct object *copy = copier_evacuate(self, slot, object, header, layout_object_bytes(layout, object), mode);
    if (copy != NULL && (layout->ref_mask != 0 || (layout->traits & COPIER_IRREGULAR_TRAITS)))
        worklist_push(&self->tracer.grey, copy); /* It is grey until `copier_scan` has pushed its slots. */
}

/* The same, for a slot in the heap, in the mode that the collection is in. */
void copier_visit(struct copier *self, narrow_ref *slot);

/* For fast/copy_loop.c: the workers, and a scan of one object from a work list. */
extern __attribute__((visibility("hidden"))) struct copier *copiers;
void copier_scan(struct copier *self, work_item item);

#endif
