/* Proves that BARRIER_CROSS_REGION reads the card after the store, so that a collector may clean cards while the
 * program runs. The module cleans a card by copying its 512 bytes aside. Under -XX:+VerifyGC, a slot that crosses
 * regions must then be on a dirty card, or hold what was copied: otherwise a real collector would have lost the edge.
 *
 * The window between a barrier and its store is a few instructions, which a thread would seldom hit. So by default
 * the worst case is forced. After each collection of `wrapped`, every card is dirty and every page of objects is
 * write-protected. The first store to a page faults, and the page's cards are cleaned just before it takes effect.
 * With -XX:CleanCards=concurrently, a thread cleans them as a real collector would, with `fence_mutators`. */
#include "common/module.h"

#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { REGION_SHIFT = 6, BATCH_BYTES = 256 * KB, IDLE_MICROSECONDS = 200 };
enum mode { AT_STORES, CONCURRENTLY };

extern struct collector wrapped;
struct collector midden_collector;

static unsigned mode;
static bool tests_card_first;
static const struct barriers *vm_barriers;
static uint8_t *cards, *is_protected; /* biased, by card and by page */
static narrow_ref *seen;              /* biased, by slot: the value that the cleaner last read there */
static struct extent objects;         /* whole pages of what the last collection kept */
static bool is_handling;              /* a spin lock between threads that fault together */
static struct sigaction vm_action;
static uint64_t cleaned_count;

static const struct flag flags[] = {
    {"CleanCards", FLAG_CHOICE, &mode, "when", .choices = (const char *const[]){"at-stores", "concurrently", NULL}},
    {"TestCardFirst", FLAG_BOOL, &tests_card_first, "a planted fault: run the barrier before the store"},
    {NULL},
};

static const struct counter counters[] = {{"cleaned_cards", "cards cleaned outside pauses", &cleaned_count}, {NULL}};

static void remember(struct mutator *mutator, narrow_ref *slot) {
    (void)mutator;
    __atomic_store_n(&cards[(uintptr_t)slot >> CARD_SHIFT], CARD_DIRTY, __ATOMIC_RELAXED);
}

static void remember_too_early(struct mutator *mutator, struct object *holder, narrow_ref *slot, narrow_ref value) {
    (void)holder;
    if (barrier_must_remember(vm_barriers, slot, value))
        remember(mutator, slot);
}

__attribute__((no_sanitize("thread"))) static void clean_and_scan(struct extent extent) {
    for (char *card = extent.start; card < extent.end; card += CARD_BYTES)
        cleaned_count += __atomic_exchange_n(&cards[(uintptr_t)card >> CARD_SHIFT], CARD_CLEAN, __ATOMIC_RELAXED);
    if (mode == CONCURRENTLY)
        gc_host->fence_mutators();
    for (volatile narrow_ref *slot = (narrow_ref *)extent.start; slot < (narrow_ref *)extent.end; slot++)
        seen[(uintptr_t)slot / sizeof *slot] = *slot;
}

static void handle_fault(int signal, siginfo_t *info, void *context) {
    (void)context;
    char *page = (char *)align_down((uintptr_t)info->si_addr, PAGE_BYTES);
    if (!extent_contains(objects, page)) {
        sigaction(signal, &vm_action, NULL); /* A real crash: the fault comes again, for the VM to report. */
        return;
    }
    while (__atomic_exchange_n(&is_handling, true, __ATOMIC_ACQUIRE))
        sched_yield();
    if (is_protected[(uintptr_t)page / PAGE_BYTES]) {
        is_protected[(uintptr_t)page / PAGE_BYTES] = false;
        clean_and_scan((struct extent){page, page + PAGE_BYTES});
        mprotect(page, PAGE_BYTES, PROT_READ | PROT_WRITE);
    }
    __atomic_store_n(&is_handling, false, __ATOMIC_RELEASE);
}

static void clean_for_ever(void *context) {
    (void)context;
    for (size_t offset = 0;; usleep(IDLE_MICROSECONDS)) {
        gc_host->work_begin();
        offset = offset + BATCH_BYTES < extent_bytes(objects) ? offset + BATCH_BYTES : 0;
        if (objects.start != NULL)
            clean_and_scan(
                (struct extent){objects.start + offset, MIN(objects.start + offset + BATCH_BYTES, objects.end)});
        gc_host->work_end();
    }
}

static void note_objects(void *context, enum extent_kind kind, char *start, char *end) {
    (void)context;
    if (kind != EXTENT_OBJECTS)
        return;
    heap_table_fill(cards, CARD_SHIFT, (struct extent){start, end}, CARD_DIRTY);
    objects = (struct extent){start, (char *)align_down((uintptr_t)end, PAGE_BYTES)};
}

static void collect(const struct collection_request *request, struct pause_report *report) {
    if (mode == AT_STORES)
        mprotect(objects.start, extent_bytes(objects), PROT_READ | PROT_WRITE);
    objects = (struct extent){NULL, NULL};
    wrapped.collect(request, report);
    memset(&cards[(uintptr_t)gc_host->heap_base >> CARD_SHIFT], CARD_CLEAN, gc_host->max_bytes >> CARD_SHIFT);
    wrapped.walk(note_objects, NULL);
    if (mode != AT_STORES)
        return;
    heap_table_fill(is_protected, __builtin_ctz(PAGE_BYTES), objects, true);
    struct sigaction action = {.sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, vm_action.sa_flags == 0 ? &vm_action : NULL);
    mprotect(objects.start, extent_bytes(objects), PROT_READ);
}

static const char *check_edge(struct object *holder, narrow_ref *slot) {
    (void)holder;
    bool crosses_regions = ((uintptr_t)slot ^ (uintptr_t)ref_decode(*slot)) >> REGION_SHIFT != 0;
    bool is_known = cards[(uintptr_t)slot >> CARD_SHIFT] == CARD_DIRTY || seen[(uintptr_t)slot / sizeof *slot] == *slot;
    return crosses_regions && !is_known ? "a store was neither seen by the cleaner nor left on a dirty card" : NULL;
}

static void initialize(const struct host *host, struct barriers *barriers) {
    wrapped.initialize(host, barriers);
    cards = heap_table_new(CARD_SHIFT, 1);
    is_protected = heap_table_new(__builtin_ctz(PAGE_BYTES), 1);
    seen = heap_table_new(__builtin_ctz(sizeof *seen), sizeof *seen);
    barriers->kinds |= tests_card_first ? BARRIER_CALL_WRITE : BARRIER_CROSS_REGION;
    barriers->on_write = remember_too_early;
    vm_barriers = barriers;
    barriers->region_shift = REGION_SHIFT;
    barriers->card_table.cards = cards;
    barriers->remember = remember;
    if (mode == CONCURRENTLY)
        host->start_thread("Card Cleaner", clean_for_ever, NULL);
}

__attribute__((constructor)) static void wrap(void) {
    static const struct flag *const tables[] = {flags, NULL};
    midden_collector = wrapped;
    midden_collector.name = "card_cleaner";
    midden_collector.flag_tables = tables;
    midden_collector.counters = counters;
    midden_collector.initialize = initialize;
    midden_collector.collect = collect;
    midden_collector.check_edge = check_edge;
}
