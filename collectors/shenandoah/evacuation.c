#include "evacuation.h"

#include "marking.h"
#include "pacing.h"

#include "common/assertions.h"
#include "common/steps.h"

enum { STEP_BYTES = 16 * KB, PREFETCH_BYTES = 4 * KB, LIVENESS_GRADES = 32 };
enum { COPY_WASTE_DIVISOR = 8 }; /* allows for the unused ends of regions, and for copies that lose their race */

static uint64_t garbage_percent = 25;
static bool fails_often;
uint64_t evacuation_failure_count;

const struct flag evacuation_flags[] = {
    {"ShenandoahGarbageThreshold", FLAG_NUMBER, &garbage_percent,
     "evacuate a region if at least this percentage of it is garbage", 0, 100},
    {"ShenandoahOOMDuringEvacALot", FLAG_BOOL, &fails_often, "for testing: pretend that some copies find no room"},
    {NULL},
};

static struct barriers *barriers;
static uint8_t *collection_set; /* see `struct barriers`; relaxed, as it is cleared while the program runs */
static struct region *_Atomic tospace;
static bool has_failed;

/* How far the phase in progress has come. A pause may carry on from where the background thread yielded. */
static struct {
    struct region *region, *end;
    char *next;     /* in that region; NULL for its start */
    uint32_t index; /* in the array at `next` */
} cursor;

ALWAYS_INLINE bool is_in_set(const void *address) {
    return __atomic_load_n(&collection_set[(uintptr_t)address >> region_shift], __ATOMIC_RELAXED);
}

static void set_membership(const struct region *region, bool is_member) {
    __atomic_store_n(&collection_set[(uintptr_t)region->space.start >> region_shift], is_member, __ATOMIC_RELAXED);
}

/* Evacuating one object. Any thread may. Each makes a copy of its own, and tries to install its address in the old
 * header with one compare-and-set. The winner's copy is the object from then on, and no thread waits for another. */

union header {
    struct object fields;
    uint64_t word;
};

/* Acquire: pairs with the compare-and-set in `copy_and_forward`, so the copy is complete. */
ALWAYS_INLINE union header read_header(const struct object *object) {
    return (union header){.word = __atomic_load_n((const uint64_t *)object, __ATOMIC_ACQUIRE)};
}

/* NULL until some thread has evacuated the object. */
ALWAYS_INLINE struct object *forwarding_address(struct object *object, union header header) {
    if (header.fields.status & STATUS_FORWARDED)
        return ref_decode(header.fields.hash);
    return header.fields.status & STATUS_SELF_FORWARDED ? object : NULL;
}

static char *allocate_copy(size_t size_bytes) {
    for (;;) {
        struct region *region = tospace;
        char *copy = region != NULL ? bump_space_take(&region->space, size_bytes, size_bytes).start : NULL;
        if (copy != NULL || !regions_replace(&tospace, region, 0))
            return copy;
        pacing_note_tospace_region();
    }
}

/* If another thread has just forwarded the object to itself, the program may be writing to it. This copy then loses. */
__attribute__((no_sanitize("thread"))) static void copy_body(char *copy, const struct object *object,
                                                             size_t size_bytes) {
    for (size_t i = 1; i < size_bytes / sizeof(uint64_t); i++)
        ((uint64_t *)copy)[i] = ((const volatile uint64_t *)object)[i];
}

/* An object for which there is no room is forwarded to itself, and stays. */
static struct object *copy_and_forward(struct object *object, union header old) {
    size_t size_bytes = object_bytes(object);
    char *copy = fails_often && ref_encode(object) % 61 == 0 ? NULL : allocate_copy(size_bytes);
    union header forwarded = old;
    if (copy != NULL) {
        *(uint64_t *)copy = old.word; /* with the lock and the hash */
        copy_body(copy, object, size_bytes);
        object_forward(&forwarded.fields, (struct object *)copy);
    } else {
        forwarded.fields.status |= STATUS_SELF_FORWARDED;
    }
    if (__atomic_compare_exchange_n((uint64_t *)object, &old.word, forwarded.word, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE)) {
        RECORD_GC_STEP(GC_STEP_COPIED, .object = object, .to = forwarding_address(object, forwarded));
        return forwarding_address(object, forwarded);
    }
    if (copy != NULL)
        filler_write(copy, size_bytes);
    ASSERT(forwarding_address(object, old) != NULL); /* Only forwarding changes a header in the collection set. */
    return forwarding_address(object, old);
}

ALWAYS_INLINE struct object *evacuate(struct object *object) {
    ASSERT(is_in_set(object) && marking_is_live(object));
    union header header = read_header(object);
    struct object *copy = forwarding_address(object, header);
    return copy != NULL ? copy : copy_and_forward(object, header);
}

/* The load barrier's slow path. If the compare-and-set fails, another thread has healed the slot or stored into it.
 * Release: whoever reads the slot sees the copy. */
static narrow_ref heal(struct mutator *mutator, narrow_ref *slot, narrow_ref stale) {
    (void)mutator;
    narrow_ref current = ref_encode(evacuate(ref_decode(stale)));
    if (__atomic_compare_exchange_n(slot, &stale, current, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED) &&
        current != stale)
        RECORD_GC_STEP(GC_STEP_FORWARDED, .object = ref_decode(current), .slot = slot);
    return current;
}

ALWAYS_INLINE void update(void *context, narrow_ref *slot) {
    (void)context;
    narrow_ref value = __atomic_load_n(slot, __ATOMIC_RELAXED);
    if (is_in_set(ref_decode(value)))
        heal(NULL, slot, value);
}

void evacuation_initialize(struct barriers *vm_barriers) {
    collection_set = gc_host->side_table_new(((size_t)UINT32_MAX + 1) << OBJECT_ALIGN_SHIFT >> region_shift);
    barriers = vm_barriers;
    barriers->kinds |= BARRIER_LOAD;
    barriers->region_shift = (uint8_t)region_shift;
    barriers->collection_set = collection_set;
    barriers->heal = heal;
}

/* Choosing the collection set: the emptiest regions first, for as long as their copies will fit. */

static size_t live_bytes(const struct region *region) {
    return region->marked_bytes + (size_t)(region->final_top - region->marked_top);
}

/* From 0 for the emptiest. LIVENESS_GRADES if the region is to stay. */
static size_t grade_of(const struct region *region) {
    bool is_candidate = region->kind == REGION_REGULAR && region->pin_count <= 0 &&
                        (region_bytes - live_bytes(region)) * 100 >= region_bytes * garbage_percent;
    return is_candidate ? (live_bytes(region) - 1) * LIVENESS_GRADES / region_bytes : LIVENESS_GRADES;
}

static void free_empty_regions(struct evacuation_plan *plan, size_t bytes_by_grade[]) {
    FOR_EACH_REGION (region) {
        if (region->kind != REGION_REGULAR && region->kind != REGION_HUMONGOUS)
            continue;
        region->final_top = region->space.top;
        if (live_bytes(region) == 0) {
            region_free(region);
            continue;
        }
        plan->marked_bytes += region->marked_bytes;
        plan->live_bytes += live_bytes(region);
        bytes_by_grade[grade_of(region)] += live_bytes(region);
    }
}

static void choose_regions(struct evacuation_plan *plan, size_t bytes_by_grade[]) {
    /* The mutators need room too: more than they took during the marking, but not so much that little is evacuated. */
    size_t free_count = regions_available(), wanted_count = 3 * regions_to_hold(plan->live_bytes - plan->marked_bytes);
    size_t room_bytes = (free_count - MIN(MAX(wanted_count, free_count / 4), free_count / 2)) * region_bytes;
    room_bytes -= room_bytes / COPY_WASTE_DIVISOR;
    for (size_t grade = 0; grade < LIVENESS_GRADES; grade++) {
        bytes_by_grade[grade] = MIN(bytes_by_grade[grade], room_bytes);
        room_bytes -= bytes_by_grade[grade];
    }
    bytes_by_grade[LIVENESS_GRADES] = 0;
    FOR_EACH_REGION (region) {
        size_t *allowed_bytes = &bytes_by_grade[grade_of(region)];
        if (*allowed_bytes == 0 || *allowed_bytes < live_bytes(region))
            continue;
        *allowed_bytes -= live_bytes(region);
        set_membership(region, true);
        region->garbage_bytes = bump_space_used_bytes(&region->space) - live_bytes(region);
        plan->copied_bytes += live_bytes(region);
        plan->set_count++;
    }
    plan->needed_count = regions_to_hold(plan->copied_bytes + plan->copied_bytes / COPY_WASTE_DIVISOR);
}

static void rewind_cursor(void) {
    cursor.region = regions;
    cursor.next = NULL;
}

static void heal_roots(void *context, narrow_ref *const *slots, size_t count) {
    for (size_t i = 0; i < count; i++)
        update(context, slots[i]);
}

struct evacuation_plan evacuation_start(unsigned scan_mode) {
    struct evacuation_plan plan = {0};
    size_t bytes_by_grade[LIVENESS_GRADES + 1] = {0};
    free_empty_regions(&plan, bytes_by_grade);
    choose_regions(&plan, bytes_by_grade);
    cursor.end = regions_end;
    rewind_cursor();
    has_failed = false;
    if (plan.set_count > 0) {
        __atomic_store_n(&barriers->healing, true, __ATOMIC_RELAXED);
        gc_host->scan_roots(ROOTS_ALL | scan_mode, heal_roots, NULL);
    }
    return plan;
}

/* Walking the objects that were live when evacuation began. */

/* The marked ones are found in the bitmap and not by their sizes, so the processor can fetch several at once. */
struct live_walk {
    const struct region *region;
    char *span;    /* of the bitmap's word that is being read */
    uint64_t bits; /* those of it that are left */
};

ALWAYS_INLINE struct live_walk walk_from(const struct region *region, char *address) {
    char *span = address - (uintptr_t)address % BITMAP_WORD_SPAN_BYTES;
    return (struct live_walk){region, span, *bitmap_word(marking_bits, span) & -bitmap_bit(address)};
}

ALWAYS_INLINE void prefetch_if_live(const struct region *region, const char *span) {
    if (span >= region->marked_top || *bitmap_word(marking_bits, span) == 0)
        return;
#pragma GCC unroll 8
    for (size_t offset_bytes = 0; offset_bytes < BITMAP_WORD_SPAN_BYTES; offset_bytes += CACHE_LINE_BYTES)
        __builtin_prefetch(span + offset_bytes);
}

/* The next object, or the region's `final_top`. `address` is where the last one ended. */
ALWAYS_INLINE char *next_live(struct live_walk *walk, char *address) {
    const struct region *region = walk->region;
    while (walk->bits == 0 && walk->span + BITMAP_WORD_SPAN_BYTES < region->marked_top) {
        walk->span += BITMAP_WORD_SPAN_BYTES;
        walk->bits = *bitmap_word(marking_bits, walk->span);
        prefetch_if_live(region, walk->span + PREFETCH_BYTES);
    }
    if (LIKELY(walk->bits != 0)) {
        char *marked = walk->span + __builtin_ctzll(walk->bits) * OBJECT_ALIGN_BYTES;
        walk->bits &= walk->bits - 1;
        return marked;
    }
    address = MAX(address, region->marked_top);
    while (address < region->final_top && object_is_filler((struct object *)address))
        address += object_bytes((struct object *)address);
    return address;
}

/* Moves the cursor on to the next region for which there is work. False if there is none. */
ALWAYS_INLINE bool find_region(bool (*has_work)(const struct region *region)) {
    for (; cursor.region < cursor.end; cursor.region++, cursor.next = NULL) {
        if (cursor.next == NULL && has_work(cursor.region))
            cursor.next = cursor.region->space.start;
        if (cursor.next != NULL && cursor.next < cursor.region->final_top)
            return true;
    }
    return false;
}

static bool needs_evacuation(const struct region *region) {
    return is_in_set(region->space.start);
}

bool evacuation_step(void) {
    if (!find_region(needs_evacuation)) {
        pacing_end_evacuation();
        rewind_cursor();
        return false;
    }
    struct region *region = cursor.region;
    size_t done_bytes = 0, copied_bytes = 0;
    struct live_walk walk = walk_from(region, cursor.next);
    while (done_bytes < STEP_BYTES && (cursor.next = next_live(&walk, cursor.next)) < region->final_top) {
        struct object *object = (struct object *)cursor.next;
        size_t size_bytes = object_bytes(object);
        if (evacuate(object) == object)
            has_failed = region->has_failed = true;
        else
            copied_bytes += size_bytes;
        cursor.next += size_bytes;
        done_bytes += size_bytes;
    }
    __atomic_fetch_add(&gc_host->work->copied_bytes, copied_bytes, __ATOMIC_RELAXED);
    pacing_note_work(done_bytes);
    return true;
}

bool evacuation_has_failed(void) {
    return has_failed;
}

/* Updating the references. */

/* Returns how many bytes it has dealt with. A long array takes several calls, so that the thread can yield. */
ALWAYS_INLINE size_t update_object(const struct layout *layout, struct object *object, size_t size_bytes) {
    if (!(layout->traits & LAYOUT_REF_ARRAY)) {
        layout_scan(layout, object, update, NULL);
        if (UNLIKELY(layout->traits & LAYOUT_REFERENCE))
            update(NULL, referent_slot(object));
        return size_bytes;
    }
    uint32_t first = cursor.index, end = first + MIN(array_length(object) - first, STEP_BYTES / sizeof(narrow_ref));
    for (uint32_t i = first; i < end; i++)
        update(NULL, &array_slots(object)[i]);
    cursor.index = end < array_length(object) ? end : 0;
    return ARRAY_BASE_OFFSET + (end - first) * sizeof(narrow_ref);
}

/* Dead objects that stay become fillers: their classes may be unloaded, and the heap must remain parsable. */
ALWAYS_INLINE void sweep(char *start, char *end) {
    if (start == end)
        return;
    poison(start, end);
    filler_write(start, (size_t)(end - start));
}

static bool needs_update(const struct region *region) {
    return barriers->healing ||
           (region->kind == REGION_REGULAR && region->space.start + region->marked_bytes < region->marked_top);
}

/* A copy is found through its original. So the regions that the copies are in need not be parsed while they fill. */
bool evacuation_update_step(void) {
    if (!find_region(needs_update))
        return false;
    const struct region *region = cursor.region;
    bool is_evacuated = is_in_set(region->space.start), stays = !is_evacuated || region->has_failed;
    char *next = cursor.next, *end = region->final_top;
    size_t done_bytes = 0;
    struct live_walk walk = walk_from(region, next);
    while (done_bytes < STEP_BYTES && next < end) {
        char *live = next_live(&walk, next);
        if (stays)
            sweep(next, live);
        if ((next = live) == end)
            break;
        struct object *object = (struct object *)live;
        const struct layout *layout = object_layout(object);
        size_t size_bytes = layout_object_bytes(layout, object);
        done_bytes += update_object(layout, is_evacuated ? evacuate(object) : object, size_bytes);
        if (UNLIKELY(cursor.index != 0))
            break;
        next += size_bytes;
    }
    cursor.next = next;
    pacing_note_work(done_bytes);
    return true;
}

/* In a pause. The objects that stayed become ordinary ones again, and the originals of the others become fillers. */
static void keep_failed_region(struct region *region) {
    struct live_walk walk = walk_from(region, region->space.start);
    for (char *next = region->space.start; (next = next_live(&walk, next)) < region->final_top;) {
        struct object *object = (struct object *)next;
        next += object_bytes(object);
        if (object_is_forwarded(object))
            sweep((char *)object, next);
        else
            object->status &= ~(uint32_t)STATUS_SELF_FORWARDED;
    }
    region->has_failed = false;
    region->garbage_bytes = 0;
}

void evacuation_finish(void) {
    /* Release: pairs with the acquire in JNI's fast field reads, which then see the healed roots. */
    __atomic_store_n(&barriers->healing, false, __ATOMIC_RELEASE);
    evacuation_failure_count += has_failed;
    tospace = NULL;
    FOR_EACH_REGION (region) {
        if (!is_in_set(region->space.start))
            continue;
        set_membership(region, false);
        if (region->has_failed)
            keep_failed_region(region);
        else
            region_free(region);
    }
}
