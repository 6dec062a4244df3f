/* Mark-sweep over jemalloc (GC Handbook, Algorithms 2.1 to 2.3): the baseline for what a general-purpose allocator
 * costs and how it fragments. Every object is one call of `mallocx`. A collection marks the live ones
 * (common/marker.h), and then sweeps eagerly, in the pause, with one call of `dallocx` for each of the others.
 *
 * jemalloc cannot list its blocks, so the bitmap `starts` does. Invariant, in a pause: it has a bit for the first word
 * of each object that has been allocated and not freed, and no other. Between collections `marks` is clear.
 * jemalloc gets its pages from a free-list space (arena.h), which bounds them by -Xmx. */
#include "arena.h"

#include "common/assertions.h"
#include "common/free_list_sizing.h"
#include "common/marker.h"

#include <stdlib.h>
#include <string.h>

enum { CREDIT_BYTES = 16 * KB, RECENT_OBJECTS = 256 };

struct thread_state {
    int cache;           /* jemalloc's cache for the thread */
    bool has_allocated;  /* since the last pause */
    size_t credit_bytes; /* added to `used_bytes` ahead of their allocation, so that threads seldom write to it */
    size_t recent_count;
    narrow_ref recent[RECENT_OBJECTS]; /* not yet in `starts`: an atomic for each would cost more than jemalloc does */
};

static struct free_list heap;
static struct bitmap starts, marks;
static pthread_mutex_t starts_lock = PTHREAD_MUTEX_INITIALIZER; /* unless the world is stopped */
static unsigned arena;
static int sweeper_cache;
static size_t used_bytes; /* of objects. Relaxed: it only steers. */

static void initialize(const struct host *host, struct barriers *barriers) {
    (void)barriers;
    module_initialize(host);
    free_list_initialize(&heap, "Heap", host->heap_base, host->initial_bytes, host->max_bytes);
    heap.reserve.used_bytes = &used_bytes; /* The free blocks inside jemalloc's slabs are fragments too. */
    starts = bitmap_new();
    marks = bitmap_new();
    arena = arena_create(&heap);
    sweeper_cache = arena_cache_new();
}

static void attach(struct mutator *mutator) {
    struct thread_state *state = mutator->collector_state = checked_realloc(NULL, sizeof *state);
    *state = (struct thread_state){.cache = gc_host->use_buffers ? arena_cache_new() : MALLOCX_TCACHE_NONE};
}

static void record_starts(struct thread_state *state) {
    pthread_mutex_lock(&starts_lock);
    for (size_t i = 0; i < state->recent_count; i++)
        bitmap_set(starts, ref_decode(state->recent[i]));
    pthread_mutex_unlock(&starts_lock);
    state->recent_count = 0;
}

static void detach(struct mutator *mutator) {
    struct thread_state *state = mutator->collector_state;
    record_starts(state);
    arena_cache_free(state->cache);
    __atomic_fetch_sub(&used_bytes, state->credit_bytes, __ATOMIC_RELAXED);
    free(state);
}

/* Under -XX:-UseTLAB a thread holds nothing ahead, so that each object shows in `Runtime.freeMemory`. */
static void count_as_used(struct thread_state *state, size_t size_bytes) {
    if (UNLIKELY(size_bytes > state->credit_bytes)) {
        size_t more_bytes = size_bytes + (gc_host->use_buffers ? CREDIT_BYTES : 0);
        __atomic_fetch_add(&used_bytes, more_bytes, __ATOMIC_RELAXED);
        state->credit_bytes += more_bytes;
    }
    state->credit_bytes -= size_bytes;
}

static struct object *allocate(struct mutator *mutator, size_t size_bytes) {
    struct thread_state *state = mutator->collector_state;
    state->has_allocated = true;
    struct object *object = mallocx(size_bytes, MALLOCX_ARENA(arena) | state->cache);
    if (object == NULL)
        return NULL;
    count_as_used(state, size_bytes);
    state->recent[state->recent_count++] = ref_encode(object);
    if (UNLIKELY(state->recent_count == RECENT_OBJECTS))
        record_starts(state);
    return memset(object, 0, size_bytes);
}

static void for_each_thread(void (*act)(struct thread_state *state)) {
    size_t count;
    struct mutator *const *mutators = gc_host->mutators(&count);
    for (size_t i = 0; i < count; i++)
        act(mutators[i]->collector_state);
}

static void flush_thread(struct thread_state *state) {
    record_starts(state);
    if (state->has_allocated)
        arena_cache_flush(state->cache);
    state->has_allocated = false;
    state->credit_bytes = 0;
}

static void free_object(char *object) {
    if (gc_host->verifying)
        poison(object, object + sallocx(object, 0));
    dallocx(object, sweeper_cache);
}

/* Frees each object that is not marked, and clears the marks. A word of each bitmap covers 64 words of the heap. */
static void sweep(struct extent range) {
    for (char *scan = range.start; scan < range.end; scan += BITMAP_WORD_SPAN_BYTES) {
        uint64_t *allocated = bitmap_word(starts, scan), *marked = bitmap_word(marks, scan);
        for (uint64_t dead = *allocated & ~*marked; dead != 0; dead &= dead - 1)
            free_object(scan + __builtin_ctzll(dead) * OBJECT_ALIGN_BYTES);
        *allocated &= *marked;
        *marked = 0;
    }
    gc_host->work->swept_bytes += extent_bytes(range);
}

/* Pages that are now empty leave jemalloc, so that a block of any size can have them. */
static void take_back_pages(void) {
    arena_cache_flush(sweeper_cache);
    arena_purge(arena);
    free_list_restart(&heap, heap.used_bytes);
}

/* A large block has a page of padding, and a slab of small ones is at most seven pages. */
static size_t pages_for(size_t size_bytes) {
    return size_bytes == 0 ? 0 : align_up(MAX(nallocx(size_bytes, 0) + PAGE_BYTES, 7 * PAGE_BYTES), PAGE_BYTES);
}

static void collect(const struct collection_request *request, struct pause_report *report) {
    size_t needed_bytes = pages_for(request->needed_bytes);
    size_t unusable_bytes = free_list_begin_collection(&heap, needed_bytes);
    ASSERT(bitmap_next_set(marks, heap.start, heap.fresh) == heap.fresh);
    size_t live_bytes = marker_mark_heap(marks, NULL);

    gc_host->phase("Sweep");
    for_each_thread(flush_thread);
    for (unsigned i = 0; i < FREE_LIST_RANGES; i++)
        sweep(free_list_range(&heap, i));
    take_back_pages();
    ASSERT(live_bytes <= heap.used_bytes);
    __atomic_store_n(&used_bytes, live_bytes, __ATOMIC_RELAXED);

    free_list_end_collection(&heap, needed_bytes, unusable_bytes);
    report->name = "Full";
    report->is_complete = true;
}

static size_t spaces(struct space_usage usage[SPACES_MAX]) {
    usage[0] = free_list_usage(&heap);
    size_t allocated_bytes = __atomic_load_n(&used_bytes, __ATOMIC_RELAXED);
    usage[0].used_bytes = MIN(allocated_bytes, usage[0].used_bytes);
    return 1;
}

/* The gaps between blocks are the holes, whoever holds their pages. */
static void walk(extent_visitor *visit, void *context) {
    for_each_thread(record_starts);
    char *end = heap.start;
    for (unsigned i = 0; i < FREE_LIST_RANGES; i++) {
        struct extent range = free_list_range(&heap, i);
        for (char *object; (object = bitmap_next_set(starts, MAX(end, range.start), range.end)) < range.end;) {
            size_t size_bytes = object_bytes((struct object *)object);
            heap_pages_report_free(&heap.pages, visit, context, (struct extent){end, object});
            end = object + nallocx(size_bytes, 0);
            report_extent(visit, context, EXTENT_OBJECTS, object, object + size_bytes);
            report_extent(visit, context, EXTENT_PADDING, object + size_bytes, end);
        }
    }
    heap_pages_report_free(&heap.pages, visit, context, (struct extent){end, MAX(heap.limit, heap.large.fresh)});
}

static void verify(void) {
    free_list_verify(&heap);
}

struct collector midden_collector = {
    .abi_version = MIDDEN_ABI_VERSION,
    .name = "malloc",
    .summary = "mark-sweep whose objects come from a jemalloc arena",
    .flag_tables = (const struct flag *const[]){sizing_flags, worklist_flags, NULL},
    .counters = (const struct counter[]){WORKLIST_COUNTER, {NULL}},
    .wants_spare_addresses = true,
    .initialize = initialize,
    .attach = attach,
    .detach = detach,
    .allocate = allocate,
    .collect = collect,
    .spaces = spaces,
    .walk = walk,
    .verify = verify,
};
