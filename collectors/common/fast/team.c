#include "common/team.h"
#include "common/steps.h"

#include <sched.h>
#include <string.h>

enum { OFFER_ITEMS = 254, SPIN_ROUNDS = 64, WORKERS_MAX = 256 };

/* Only the owner turns EMPTY to FULL, and a thief FULL to TAKEN to EMPTY. Each change is a release that pairs
 * with the next one's acquire, and hands over `items` with the objects that they name. */
enum offer_state { OFFER_EMPTY, OFFER_FULL, OFFER_TAKEN };

struct offer {
    _Alignas(CACHE_LINE_BYTES) enum offer_state state;
    size_t count;
    work_item items[OFFER_ITEMS];
};

static uint64_t wanted_size;
static unsigned size = 1;
static struct offer *offers;
static unsigned busy_count; /* busy workers and full offers: the work is finished when it is 0 */
uint64_t team_steal_count;

const struct flag team_flags[] = {
    {"ParallelGCThreads", FLAG_NUMBER, &wanted_size, "workers in a pause; 0 chooses by the cores", 0, WORKERS_MAX},
    {NULL},
};

void team_enable(void) {
    size = wanted_size;
}

unsigned team_size(void) {
    if (steps_are_recorded()) /* So that the steps have one order. */
        size = 1;
    if (size == 0) { /* Past eight cores memory is the limit, and more workers gain less. */
        unsigned cores = gc_host->core_count();
        size = wanted_size = MIN(cores <= 8 ? cores : 8 + (cores - 8) * 5 / 8, WORKERS_MAX);
    }
    return size;
}

void team_run(void (*work)(void *context, unsigned worker), void *context) {
    busy_count = team_size();
    if (offers == NULL)
        offers = gc_host->side_table_new(size * sizeof *offers);
    if (size == 1)
        work(context, 0);
    else
        gc_host->run_parallel(size, work, context);
}

void team_share(unsigned worker, struct worklist *list) {
    struct offer *offer = &offers[worker];
    size_t count = MIN((size_t)(list->top - list->bottom) / 2, OFFER_ITEMS);
    if (count == 0 || __atomic_load_n(&offer->state, __ATOMIC_ACQUIRE) != OFFER_EMPTY)
        return;
    for (size_t i = count; i-- > 0;) { /* Every other one, as older items tend to lead to more work. */
        offer->items[i] = list->bottom[2 * i];
        list->bottom[count + i] = list->bottom[2 * i + 1];
    }
    offer->count = count;
    list->bottom += count;
    __atomic_fetch_add(&busy_count, 1, __ATOMIC_RELAXED);
    __atomic_store_n(&offer->state, OFFER_FULL, __ATOMIC_RELEASE);
}

static bool take(struct offer *offer, struct worklist *list) {
    enum offer_state expected = OFFER_FULL;
    if (__atomic_load_n(&offer->state, __ATOMIC_RELAXED) != expected ||
        !__atomic_compare_exchange_n(&offer->state, &expected, OFFER_TAKEN, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
        return false;
    memcpy(list->base, offer->items, offer->count * sizeof *offer->items);
    list->bottom = list->base;
    list->top = list->base + offer->count;
    __atomic_store_n(&offer->state, OFFER_EMPTY, __ATOMIC_RELEASE);
    return true;
}

/* A thief inherits the offer's place in `busy_count`. Relaxed: the end of the run publishes the workers' results. */
bool team_steal(unsigned worker, struct worklist *list) {
    __atomic_fetch_sub(&busy_count, 1, __ATOMIC_RELAXED);
    for (unsigned rounds = 0; __atomic_load_n(&busy_count, __ATOMIC_RELAXED) != 0; team_wait(&rounds)) {
        for (unsigned i = 0; i < size; i++) {
            if (take(&offers[(worker + i) % size], list)) {
                __atomic_fetch_add(&team_steal_count, i != 0, __ATOMIC_RELAXED);
                return true;
            }
        }
    }
    return false;
}

void team_wait(unsigned *rounds) {
    if (++*rounds < SPIN_ROUNDS)
        __builtin_ia32_pause();
    else
        sched_yield();
}
