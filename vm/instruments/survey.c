/* Two bitmaps, with a bit for each place that an object can start: parsing fills one and tracing the other. */
#include "vm/instruments/survey.h"

#include "vm/base/vector.h"
#include "vm/heap/host.h"
#include "vm/heap/reservation.h"
#include "vm/model/root_access.h"

#include <stdio.h>
#include <string.h>

struct extent {
    char *start, *end;
    enum extent_kind kind;
};

typedef VECTOR(struct extent) extent_list;

static struct {
    const char *occasion;
    enum survey_reach reach;
    const char *(*check_edge)(struct object *holder, narrow_ref *slot);
    extent_list extents, buffers; /* the latter are the mutators' bump regions; both are in order of address */
    uint8_t *starts, *reached;    /* all zero between surveys */
    VECTOR(narrow_ref) grey;
    bool heals;               /* the trace runs the load barrier on each slot */
    bool is_trace_alone;      /* then `extents` and `starts` are not filled */
    VECTOR(narrow_ref) black; /* kept only by such a trace, to find its bits again */
} survey;

static size_t bit_of(const void *address) {
    return ((uintptr_t)address - (uintptr_t)host.heap_base) / OBJECT_ALIGN_BYTES;
}

static bool bit_test(const uint8_t *bits, const void *address) {
    return bits[bit_of(address) / 8] >> bit_of(address) % 8 & 1;
}

static void bit_set(uint8_t *bits, const void *address) {
    bits[bit_of(address) / 8] |= 1U << bit_of(address) % 8;
}

static bool is_in_heap(const void *address) {
    return bit_of(address) < host.reserved_bytes / OBJECT_ALIGN_BYTES;
}

static const char *name_of(const struct object *object) {
    return host.class_name(object_class_index(object));
}

static void add_extent(void *context, enum extent_kind kind, char *start, char *end) {
    if (start == end)
        return;
    if (start > end || !is_in_heap(start) || !is_in_heap(end - 1) || kind > EXTENT_RESERVE ||
        ((uintptr_t)start | (uintptr_t)end) % OBJECT_ALIGN_BYTES != 0)
        fatal("%s: [%p, %p), from `walk` or a mutator's bump region, is not an aligned range of the heap",
              survey.occasion, (void *)start, (void *)end);
    VECTOR_PUSH((extent_list *)context, (struct extent){start, end, kind});
}

static int compare_extents(const void *left, const void *right) {
    const char *left_start = ((const struct extent *)left)->start, *right_start = ((const struct extent *)right)->start;
    return (left_start > right_start) - (left_start < right_start);
}

/* NULL if each extent ends before the next starts. */
static const struct extent *first_out_of_order(const extent_list *list) {
    for (size_t i = 1; i < list->count; i++)
        if (list->items[i].start < list->items[i - 1].end)
            return &list->items[i];
    return NULL;
}

static void sort_disjoint(extent_list *list, const char *rule) {
    if (first_out_of_order(list) == NULL)
        return;
    qsort(list->items, list->count, sizeof *list->items, compare_extents);
    const struct extent *overlap = first_out_of_order(list);
    if (overlap != NULL)
        fatal("%s: %s, but the one at %p is in two", survey.occasion, rule, (void *)overlap->start);
}

static void gather_extents(void) {
    survey.extents.count = survey.buffers.count = 0;
    collector->walk(add_extent, &survey.extents);
    sort_disjoint(&survey.extents, "`walk` must report each byte in one extent");
    size_t count;
    struct mutator *const *mutators = host.mutators(&count);
    for (size_t i = 0; i < count; i++)
        add_extent(&survey.buffers, EXTENT_FREE, mutators[i]->top, mutators[i]->limit);
    sort_disjoint(&survey.buffers, "a byte may be in one mutator's bump region");
}

static size_t parse_object(const struct object *object, const struct object *previous, const char *end) {
    const struct layout *layout = layout_of(host.layouts, object);
    size_t room_bytes = (size_t)(end - (const char *)object);
    if (layout->base_bytes == 0 || layout->base_bytes > room_bytes || layout_object_bytes(layout, object) > room_bytes)
        fatal("%s: an EXTENT_OBJECTS must be objects end to end, but the header %08x %08x at %p, after %s at %p, %s",
              survey.occasion, object->status, object->hash, (const void *)object,
              previous != NULL ? name_of(previous) : "nothing", (const void *)previous,
              layout->base_bytes == 0 ? "names no class" : "gives a size that overruns the extent");
    return layout_object_bytes(layout, object);
}

/* `buffer` is the first bump region that does not start before the extent. */
ALWAYS_INLINE void parse_extent(const struct extent *extent, size_t buffer, piece_visitor *visit, void *context) {
    const struct object *previous = NULL;
    for (char *at = extent->start; at < extent->end;) {
        size_t size_bytes;
        enum byte_class kind = BYTES_FREE;
        if (buffer < survey.buffers.count && survey.buffers.items[buffer].start <= at) {
            const struct extent *region = &survey.buffers.items[buffer++];
            if (region->start != at || region->end > extent->end)
                fatal("%s: the bump region [%p, %p) overlaps an object or the end of its extent", survey.occasion,
                      (void *)region->start, (void *)region->end);
            size_bytes = (size_t)(region->end - at);
        } else {
            const struct object *object = (struct object *)at;
            size_bytes = parse_object(object, previous, extent->end);
            previous = object;
            if (!object_is_filler(object))
                kind = bit_test(survey.reached, object) ? BYTES_LIVE : BYTES_DEAD;
        }
        visit(context, kind, at, size_bytes);
        at += size_bytes;
    }
}

ALWAYS_INLINE void parse_heap(piece_visitor *visit, void *context) {
    static const enum byte_class classes[] = {
        [EXTENT_FREE] = BYTES_FREE, [EXTENT_PADDING] = BYTES_PADDING, [EXTENT_RESERVE] = BYTES_RESERVE};
    size_t buffer = 0;
    for (size_t i = 0; i < survey.extents.count; i++) {
        const struct extent *extent = &survey.extents.items[i];
        while (buffer < survey.buffers.count && survey.buffers.items[buffer].start < extent->start)
            buffer++;
        if (extent->kind == EXTENT_OBJECTS)
            parse_extent(extent, buffer, visit, context);
        else
            visit(context, classes[extent->kind], extent->start, (size_t)(extent->end - extent->start));
    }
}

void survey_visit(piece_visitor *visit, void *context) {
    parse_heap(visit, context);
}

ALWAYS_INLINE void note_start(void *context, enum byte_class kind, char *start, size_t size_bytes) {
    (void)context, (void)size_bytes;
    if (kind == BYTES_DEAD)
        bit_set(survey.starts, start);
}

static const char *describe_place(const char *address) {
    static const char *const places[] = {
        [EXTENT_OBJECTS] = "a filler, a bump region or the inside of an object",
        [EXTENT_FREE] = "free memory",
        [EXTENT_PADDING] = "padding",
        [EXTENT_RESERVE] = "the copy reserve",
    };
    for (size_t i = 0; i < survey.extents.count; i++)
        if (address >= survey.extents.items[i].start && address < survey.extents.items[i].end)
            return places[survey.extents.items[i].kind];
    return is_in_heap(address) ? "memory that is not committed" : "outside the heap";
}

/* `holder` is NULL for a root. */
static _Noreturn void report_slot(const struct object *holder, const narrow_ref *slot, const char *rule) {
    const struct object *target = ref_decode(*slot);
    bool is_object = is_in_heap(target) && bit_test(survey.starts, target);
    char *source = holder == NULL
                       ? text_format("the root at %p", (const void *)slot)
                       : text_format("the slot at offset %td of the %s at %p",
                                     (const char *)slot - (const char *)holder, name_of(holder), (const void *)holder);
    fatal("%s: %s points to %p (%s): %s", survey.occasion, source, (const void *)target,
          is_object ? name_of(target) : describe_place((const char *)target), rule);
}

ALWAYS_INLINE void require_object(const struct object *holder, const narrow_ref *slot, const struct object *target) {
    if (!is_in_heap(target) || !(survey.is_trace_alone || bit_test(survey.starts, target)))
        report_slot(holder, slot, "a reachable slot must point to an object that the collector has kept");
}

/* The object itself, unless a load barrier would give its copy. */
ALWAYS_INLINE const struct object *current_copy(const struct object *object) {
    bool has_moved = barrier_is_stale(&heap_barriers, ref_encode(object)) && object_is_forwarded(object);
    return has_moved ? object_forwardee(object) : object;
}

ALWAYS_INLINE void reach(const struct object *holder, const narrow_ref *slot) {
    const struct object *target = survey.heals ? root_load(slot) : ref_decode(*slot);
    require_object(holder, slot, target);
    if (current_copy(target) != target) {
        target = current_copy(target);
        require_object(holder, slot, target);
    }
    if (bit_test(survey.reached, target))
        return;
    if ((target->status & (STATUS_FORWARDED | STATUS_SELF_FORWARDED)) &&
        !barrier_is_stale(&heap_barriers, ref_encode(target)))
        report_slot(holder, slot, "outside a pause, no reachable object is marked as forwarded");
    bit_set(survey.reached, target);
    VECTOR_PUSH(&survey.grey, ref_encode(target));
}

ALWAYS_INLINE void follow_edge(void *holder, narrow_ref *slot) {
    if (*slot == 0)
        return;
    reach(holder, slot);
    const char *rule = survey.check_edge != NULL ? survey.check_edge(holder, slot) : NULL;
    if (rule != NULL)
        report_slot(holder, slot, rule);
}

static void reach_roots(void *context, narrow_ref *const *slots, size_t count) {
    (void)context;
    for (size_t i = 0; i < count; i++)
        reach(NULL, slots[i]);
}

static void trace(void) {
    host.scan_roots(survey.reach == SURVEY_LIVE ? ROOTS_STRONG : ROOTS_ALL, reach_roots, NULL);
    while (survey.grey.count > 0) {
        struct object *object = ref_decode(survey.grey.items[--survey.grey.count]);
        if (survey.is_trace_alone)
            VECTOR_PUSH(&survey.black, ref_encode(object));
        const struct layout *layout = layout_of(host.layouts, object);
        layout_scan(layout, object, follow_edge, object);
        if ((layout->traits & LAYOUT_REFERENCE) &&
            (survey.reach == SURVEY_OBTAINABLE || layout->reference_kind == REFERENCE_SOFT ||
             layout->reference_kind == REFERENCE_FINAL))
            follow_edge(object, referent_slot(object));
        if (!(layout->traits & LAYOUT_UNLOADABLE))
            continue;
        if (layout->holder == NULL || *layout->holder == 0)
            fatal("%s: the %s at %p is reachable, but its class was unloaded: a trace that unloads classes must "
                  "follow `layout.holder`",
                  survey.occasion, name_of(object), (void *)object);
        reach(NULL, layout->holder);
    }
}

static void prepare(const char *occasion, enum survey_reach wanted,
                    const char *(*check_edge)(struct object *holder, narrow_ref *slot)) {
    ASSERT(survey.occasion == NULL); /* One survey at a time. */
    if (survey.starts == NULL) {
        survey.starts = pages_new(host.reserved_bytes / OBJECT_ALIGN_BYTES / 8);
        survey.reached = pages_new(host.reserved_bytes / OBJECT_ALIGN_BYTES / 8);
    }
    survey.occasion = occasion;
    survey.reach = wanted;
    survey.check_edge = check_edge;
}

void survey_begin(const char *occasion, enum survey_reach wanted,
                  const char *(*check_edge)(struct object *holder, narrow_ref *slot)) {
    prepare(occasion, wanted, check_edge);
    gather_extents();
    parse_heap(note_start, NULL);
    trace();
}

void survey_end(void) {
    for (size_t i = 0; i < survey.extents.count; i++) {
        const struct extent *extent = &survey.extents.items[i];
        if (extent->kind != EXTENT_OBJECTS)
            continue;
        size_t first = bit_of(extent->start) / 8, count = bit_of(extent->end - 1) / 8 - first + 1;
        memset(survey.starts + first, 0, count);
        memset(survey.reached + first, 0, count);
    }
    survey.occasion = NULL;
}

size_t survey_begin_trace(const char *occasion) {
    prepare(occasion, SURVEY_LIVE, NULL);
    survey.is_trace_alone = true;
    survey.extents.count = 0;
    trace();
    return survey.black.count;
}

bool survey_has_reached(const struct object *object) {
    ASSERT(survey.occasion != NULL);
    return bit_test(survey.reached, current_copy(object));
}

void survey_end_trace(void) {
    while (survey.black.count > 0)
        survey.reached[bit_of(ref_decode(survey.black.items[--survey.black.count])) / 8] = 0;
    survey.is_trace_alone = false;
    survey.occasion = NULL;
}

void survey_heal(void) {
    if (!heap_barriers.healing)
        return;
    prepare("healing of the heap", SURVEY_OBTAINABLE, NULL);
    survey.is_trace_alone = survey.heals = true;
    survey.extents.count = 0;
    trace();
    survey.heals = false;
    survey_end_trace();
}

size_t survey_span_bytes(void) {
    const extent_list *list = &survey.extents;
    return list->count == 0 ? 0 : (size_t)(list->items[list->count - 1].end - host.heap_base);
}

size_t survey_heap_bytes(void) {
    size_t total_bytes = 0;
    for (size_t i = 0; i < survey.extents.count; i++)
        total_bytes += (size_t)(survey.extents.items[i].end - survey.extents.items[i].start);
    return total_bytes;
}
