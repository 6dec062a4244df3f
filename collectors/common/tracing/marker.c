/* Alone, a marker sets an object's first bit when it finds the object, and the rest when it scans it and so knows its
 * size. In a team it only tests the bit at first, and claims the object with all its bits in one atomic operation. */
#include "common/marker.h"

#include "common/team.h"

struct marker {
    _Alignas(CACHE_LINE_BYTES) struct tracer tracer;
    struct bitmap marks;
    struct chunk_summary *summaries;
    struct chunk_summary *summary; /* of the object being scanned */
    size_t marked_bytes;
};

static struct marker *markers;

ALWAYS_INLINE struct marker *marker_of(void *tracer) {
    return CONTAINER_OF(tracer, struct marker, tracer);
}

ALWAYS_INLINE void shade(void *tracer, narrow_ref *slot) {
    struct marker *marker = marker_of(tracer);
    struct object *object = ref_decode(*slot);
    if (object != NULL)
        worklist_push_if(&marker->tracer.grey, object, bitmap_set(marker->marks, object));
}

/* Rounded up to the end of a chunk, so that it seldom has to be written. Relaxed: it is read after the team's run. */
ALWAYS_INLINE void raise_reach(struct chunk_summary *summary, narrow_ref ref) {
    narrow_ref reach = __atomic_load_n(&summary->reach, __ATOMIC_RELAXED);
    while (UNLIKELY(ref > reach) &&
           !__atomic_compare_exchange_n(&summary->reach, &reach, ref | (CHUNK_BYTES / OBJECT_ALIGN_BYTES - 1), true,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

ALWAYS_INLINE void shade_and_summarize(void *tracer, narrow_ref *slot) {
    struct marker *marker = marker_of(tracer);
    narrow_ref ref = *slot;
    if (ref != 0) {
        raise_reach(marker->summary, ref);
        shade(tracer, &ref);
    }
}

ALWAYS_INLINE void shade_shared(void *tracer, narrow_ref *slot) {
    struct marker *marker = marker_of(tracer);
    struct object *object = ref_decode(*slot);
    if (object != NULL) {
        raise_reach(marker->summary, ref_encode(object));
        worklist_push_if(&marker->tracer.grey, object, !bitmap_test(marker->marks, object));
    }
}

/* An object's bits in the bitmap word that has its first. */
ALWAYS_INLINE uint64_t first_word_mask(const struct object *object, size_t size_bytes) {
    return UINT64_MAX >> (64 - MIN(size_bytes / OBJECT_ALIGN_BYTES, 64)) << bitmap_bit_index(object);
}

ALWAYS_INLINE void mark_rest(struct marker *marker, struct object *object, size_t size_bytes, bool is_shared) {
    char *word_end = (char *)align_down((uintptr_t)object, BITMAP_WORD_SPAN_BYTES) + BITMAP_WORD_SPAN_BYTES;
    char *end = (char *)object + size_bytes;
    marker->marked_bytes += size_bytes;
    if (LIKELY(end <= word_end))
        return;
    if (is_shared)
        bitmap_set_range_atomic(marker->marks, word_end, end);
    else
        bitmap_set_range(marker->marks, word_end, end);
    if (marker->summaries != NULL && ((uintptr_t)object ^ (uintptr_t)(end - 1)) >> CHUNK_SHIFT != 0)
        marker->summaries[(uintptr_t)object >> CHUNK_SHIFT].overhang_end = ref_encode((struct object *)end);
}

ALWAYS_INLINE bool blacken(struct tracer *tracer, struct object *object, size_t size_bytes) {
    struct marker *marker = marker_of(tracer);
    if (LIKELY(size_bytes != 0)) {
        *bitmap_word(marker->marks, object) |= first_word_mask(object, size_bytes);
        mark_rest(marker, object, size_bytes, false);
    }
    return true;
}

ALWAYS_INLINE bool blacken_and_summarize(struct tracer *tracer, struct object *object, size_t size_bytes) {
    struct marker *marker = marker_of(tracer);
    marker->summary = &marker->summaries[(uintptr_t)object >> CHUNK_SHIFT];
    raise_reach(marker->summary, 1);
    return blacken(tracer, object, size_bytes);
}

ALWAYS_INLINE bool claim(struct tracer *tracer, struct object *object, size_t size_bytes) {
    struct marker *marker = marker_of(tracer);
    marker->summary = &marker->summaries[(uintptr_t)object >> CHUNK_SHIFT];
    if (size_bytes == 0)
        return true;
    uint64_t *word = bitmap_word(marker->marks, object), bits = __atomic_load_n(word, __ATOMIC_RELAXED);
    uint64_t mask = first_word_mask(object, size_bytes);
    do {
        if (bits & mask)
            return false;
    } while (!__atomic_compare_exchange_n(word, &bits, bits | mask, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    raise_reach(marker->summary, 1);
    mark_rest(marker, object, size_bytes, true);
    return true;
}

static void drain(void *tracer) {
    if (marker_of(tracer)->summaries != NULL)
        tracer_drain(tracer, shade_and_summarize, blacken_and_summarize);
    else
        tracer_drain(tracer, shade, blacken);
}

static void push_root(void *tracer, narrow_ref *slot) {
    worklist_push(&marker_of(tracer)->tracer.grey, ref_decode(*slot));
}

static void drain_shared(void *context, unsigned worker) {
    (void)context;
    struct tracer *tracer = &markers[worker].tracer;
    do {
        while (!tracer_drain_some(tracer, TEAM_SHARE_INTERVAL, shade_shared, claim))
            team_share(worker, &tracer->grey);
    } while (team_steal(worker, &tracer->grey));
}

static struct object *survivor(void *tracer, struct object *object) {
    return bitmap_test(marker_of(tracer)->marks, object) ? object : NULL;
}

static void keep_referent(void *tracer, narrow_ref *slot) {
    struct chunk_summary *summaries = marker_of(tracer)->summaries;
    if (summaries != NULL) /* The slot follows the header, so the Reference starts in the chunk of the word before. */
        raise_reach(&summaries[((uintptr_t)slot - REFERENT_OFFSET) >> CHUNK_SHIFT], *slot);
    shade(tracer, slot);
}

size_t marker_mark_heap(struct bitmap marks, struct chunk_summary *summaries) {
    unsigned count = summaries != NULL ? team_size() : 1;
    if (markers == NULL)
        markers = gc_host->side_table_new(team_size() * sizeof *markers);
    for (unsigned i = 0; i < count; i++) {
        if (markers[i].tracer.grey.base == NULL)
            tracer_initialize(&markers[i].tracer, true);
        markers[i].marks = marks;
        markers[i].summaries = summaries;
        markers[i].marked_bytes = 0;
    }

    struct tracer *leader = &markers[0].tracer;
    gc_host->phase("Roots");
    tracer_scan_roots(leader, count > 1 ? push_root : shade);
    gc_host->phase("Mark");
    if (count > 1)
        team_run(drain_shared, NULL);
    else
        drain(leader);

    gc_host->phase("References");
    for (unsigned i = 1; i < count; i++) {
        tracer_adopt_references(leader, &markers[i].tracer);
        markers[0].marked_bytes += markers[i].marked_bytes;
    }
    tracer_process_references(leader, (struct liveness){NULL, survivor, keep_referent, drain});
    gc_host->work->marked_bytes += markers[0].marked_bytes;
    return markers[0].marked_bytes;
}
