/* Proves that every reference load goes through BARRIER_CALL_READ. After each collection of `wrapped`, it scrambles
 * every slot in the heap, so that it points outside; only the barrier heals one. A load that skips it crashes.
 * The VM's verifier reads slots directly, so `walk` heals them all: the proof needs -XX:-VerifyGC. */
#include <midden/collector.h>

#define SCRAMBLE_BIT 0x80000000U

extern struct collector wrapped;
struct collector midden_collector;

static const struct host *host;
static narrow_ref **scrambled;
static size_t scrambled_count;
static uint64_t healed_count;
static bool heals = true;

static enum { NO_TESTS, SOUND_TESTS, WRONG_TESTS } tests;

static const struct flag flags[] = {
    {"HealOnRead", FLAG_BOOL, &heals, "off shows what a missed barrier does"},
    {"ReadTests", FLAG_CHOICE, &tests, "the fast path",
     .choices = (const char *const[]){"none", "sound", "wrong", NULL}},
    {NULL},
};

static const struct counter counters[] = {{"healed_slots", "slots that the read barrier healed", &healed_count},
                                          {NULL}};

static bool heal(narrow_ref *slot) {
    narrow_ref value = __atomic_load_n(slot, __ATOMIC_RELAXED);
    /* If this fails, another thread has healed the slot or stored into it. */
    return value != 0 && (uintptr_t)ref_decode(value) - (uintptr_t)host->heap_base >= host->max_bytes &&
           __atomic_compare_exchange_n(slot, &value, value ^ SCRAMBLE_BIT, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

static void on_read(struct mutator *mutator, struct object *holder, narrow_ref *slot) {
    (void)mutator;
    if ((size_t)((char *)slot - (char *)holder) >= layout_object_bytes(layout_of(host->layouts, holder), holder))
        host->fatal("the read barrier was given the slot %p with the holder %p", (void *)slot, (void *)holder);
    if (heals && heal(slot))
        __atomic_fetch_add(&healed_count, 1, __ATOMIC_RELAXED);
}

static void heal_all(void) {
    while (scrambled_count > 0)
        heal(scrambled[--scrambled_count]);
}

static void scramble_slot(void *context, narrow_ref *slot) {
    (void)context;
    if (*slot == 0)
        return;
    *slot ^= SCRAMBLE_BIT;
    scrambled[scrambled_count++] = slot;
}

static void scramble_extent(void *context, enum extent_kind kind, char *start, char *end) {
    while (kind == EXTENT_OBJECTS && start < end) {
        struct object *object = (struct object *)start;
        const struct layout *layout = layout_of(host->layouts, object);
        layout_scan(layout, object, scramble_slot, context);
        if (layout->traits & LAYOUT_REFERENCE)
            scramble_slot(context, referent_slot(object));
        start += layout_object_bytes(layout, object);
    }
}

/* Only a value that points outside the heap goes to `on_read`. The test of the holder always passes, or never. */
static void describe_fast_path(struct barriers *barriers) {
    enum { GIGABYTE_SHIFT = 30 };
    static uint8_t is_outside[32];
    for (uintptr_t i = 0; i < sizeof is_outside; i++)
        is_outside[i] = i < (uintptr_t)host->heap_base >> GIGABYTE_SHIFT ||
                        i > ((uintptr_t)host->heap_base + host->max_bytes - 1) >> GIGABYTE_SHIFT;
    barriers->read_tests[0] =
        (struct barrier_test){BARRIER_OF_VALUE, (uintptr_t)is_outside, GIGABYTE_SHIFT, 1, .wants_set = true};
    barriers->read_tests[1] = (struct barrier_test){BARRIER_OF_HOLDER, offsetof(struct object, status), 0,
                                                    STATUS_FORWARDED, .wants_set = tests == WRONG_TESTS};
    barriers->read_test_count = 2;
}

static void initialize(const struct host *real_host, struct barriers *barriers) {
    host = real_host;
    if (host->max_bytes > (size_t)8 << 30)
        host->refuse("the read-barrier module needs a heap of at most 8g");
    wrapped.initialize(host, barriers);
    scrambled = host->side_table_new(host->max_bytes / sizeof(narrow_ref) * sizeof *scrambled);
    barriers->kinds |= BARRIER_CALL_READ;
    barriers->on_read = on_read;
    if (tests != NO_TESTS)
        describe_fast_path(barriers);
}

static void collect(const struct collection_request *request, struct pause_report *report) {
    heal_all();
    wrapped.collect(request, report);
    wrapped.walk(scramble_extent, NULL);
}

static void walk(extent_visitor *visit, void *context) {
    heal_all();
    wrapped.walk(visit, context);
}

__attribute__((constructor)) static void wrap(void) {
    midden_collector = wrapped;
    midden_collector.name = "read_barrier";
    static const struct flag *const tables[] = {flags, NULL};
    midden_collector.flag_tables = tables;
    midden_collector.counters = counters;
    midden_collector.initialize = initialize;
    midden_collector.collect = collect;
    midden_collector.walk = walk;
}
