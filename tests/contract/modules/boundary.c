/* `appel` with a write barrier that the module describes itself: a boundary barrier (GC Handbook, 11.8), which calls
 * the collector only for a store of a young object into an old slot. Two of its five tests would do.
 * -XX:+MissesUpperHalf leaves part of the young generation out of the table, which the checks must find. */
#include "common/cards.h"
#include "common/generational.h"
#include "common/worklist.h"
#include "policies/policies.h"

enum { PAGE_SHIFT = 12, YOUNG = 1 << 0, WATCHED = 1 << 3 };

static bool misses_upper_half;
static const uint8_t is_on = 1;
static struct extent young;

static const struct flag flags[] = {{"MissesUpperHalf", FLAG_BOOL, &misses_upper_half, "a fault"}, {NULL}};

static void on_write(struct mutator *mutator, struct object *holder, narrow_ref *slot, narrow_ref value) {
    (void)mutator, (void)holder;
    if (extent_contains(young, slot) || !extent_contains(young, ref_decode(value)))
        gc_host->fatal("`on_write` was called for a store that its tests rule out");
    card_table_dirty(&card_table, slot);
}

static void attach(struct mutator *mutator) {
    mutator->barrier_flags = WATCHED;
}

static void initialize(const struct host *host, struct barriers *barriers) {
    generational_initialize(host, barriers);
    struct space_usage spaces[SPACES_MAX];
    size_t old_bytes = spaces[generational_spaces(spaces) - 1].max_bytes;
    young = (struct extent){host->heap_base + old_bytes, host->heap_base + host->max_bytes};
    uint8_t *pages = heap_table_new(PAGE_SHIFT, 1);
    heap_table_fill(pages, PAGE_SHIFT,
                    (struct extent){young.start, young.end - (misses_upper_half ? extent_bytes(young) / 2 : 0)}, YOUNG);

    const struct barrier_test tests[] = {
        {BARRIER_OF_SLOT, (uintptr_t)pages, PAGE_SHIFT, YOUNG, .wants_set = false},
        {BARRIER_OF_VALUE, (uintptr_t)pages, PAGE_SHIFT, YOUNG, .wants_set = true},
        {BARRIER_OF_NONE, (uintptr_t)&is_on, 0, 1, .wants_set = true},
        {BARRIER_OF_MUTATOR, offsetof(struct mutator, barrier_flags), 0, WATCHED, .wants_set = true},
        {BARRIER_OF_HOLDER, offsetof(struct object, status), 0, STATUS_FORWARDED, .wants_set = false},
    };
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++)
        barriers->write_tests[barriers->write_test_count++] = tests[i];
    barriers->kinds = BARRIER_CALL_WRITE;
    barriers->on_write = on_write;
}

struct collector midden_collector = {
    .abi_version = MIDDEN_ABI_VERSION,
    .name = "boundary",
    .summary = "appel with a barrier of its own",
    .flag_tables = (const struct flag *const[]){flags, young_flags, tenuring_flags, sizing_flags, worklist_flags, NULL},
    .managers = (const char *const[]){[MANAGER_YOUNG] = "Young", [MANAGER_FULL] = "Full", NULL},
    .initialize = initialize,
    .attach = attach,
    GENERATIONAL_FUNCTIONS,
};
