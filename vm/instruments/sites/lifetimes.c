/* A trace costs too much to make one every few kilobytes, and yet most objects die that soon. But each check sees
 * objects of every age, the youngest included, so enough checks at random times tell what share outlives each age.
 * Objects born just before a check are the only witnesses for the short ages, so more of them are followed. */
#include "vm/instruments/sites/lifetimes.h"

#include "vm/heap/roots.h"
#include "vm/instruments/survey.h"

#include <sys/param.h>

/* Samples and checks thin out as the run goes on, so their numbers grow only with the logarithm of its length. Each of
 * the first four is how many there are while its measure grows e times. */
enum {
    SAMPLES_BY_TIME = 4096,
    SAMPLES_BY_SITE_BYTES = 32, /* so that a rare site has some too */
    SAMPLES_BY_NEARNESS = 32,   /* to the next check */
    CHECKS_BY_TIME = 256,
    FEWEST_CHECKS_BY_TIME = 16, /* when traces are long */
    GAP_BYTES_PER_TRACED = 16,  /* else so much is allocated between checks for each object that a trace visits */
    LEAST_GAP_BYTES = 16 * 1024,
};

struct followed {
    narrow_ref *root; /* weak */
    struct allocation_site *site;
    size_t sample_index;
};

/* Relaxed: a thread that reads these without the lock only decides whether to stop the world. */
static uint64_t now_bytes, next_check_bytes = LEAST_GAP_BYTES;

static VECTOR(uint64_t) check_times;
static VECTOR(struct followed) followed; /* the samples that are NOT_DEAD */

/* In [0, 1), and the same in every run: Knuth's linear congruential generator for MMIX. */
static double random_fraction(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return (double)(state >> 11) * 0x1p-53;
}

/* The bytes for which one sample should stand, here and now. */
static uint64_t sample_spacing_bytes(const struct allocation_site *site) {
    uint64_t spacing_bytes = MIN(now_bytes / SAMPLES_BY_TIME, site->size_bytes / SAMPLES_BY_SITE_BYTES);
    if (now_bytes <= next_check_bytes)
        spacing_bytes = MIN(spacing_bytes, (next_check_bytes - now_bytes) / SAMPLES_BY_NEARNESS);
    return spacing_bytes;
}

/* An object is followed with probability size / weight, so the weights of a site add up to its bytes on average. */
void lifetimes_add(struct allocation_site *site, const struct object *object, size_t size_bytes) {
    __atomic_store_n(&now_bytes, now_bytes + size_bytes, __ATOMIC_RELAXED);
    uint64_t spacing_bytes = sample_spacing_bytes(site), weight_bytes = MAX(spacing_bytes, size_bytes);
    if (random_fraction() * (double)weight_bytes >= (double)size_bytes)
        return;
    VECTOR_PUSH(&followed, (struct followed){root_new(ROOT_WEAK, object), site, site->samples.count});
    VECTOR_PUSH(&site->samples,
                (struct lifetime_sample){now_bytes, weight_bytes, (uint32_t)check_times.count, NOT_DEAD});
}

bool lifetimes_check_is_due(size_t next_object_bytes) {
    return __atomic_load_n(&now_bytes, __ATOMIC_RELAXED) + next_object_bytes >
           __atomic_load_n(&next_check_bytes, __ATOMIC_RELAXED);
}

/* The roots are read without the barrier for weak loads, which would keep their objects alive. */
static void note_deaths(void) {
    size_t kept = 0;
    for (size_t i = 0; i < followed.count; i++) {
        struct followed each = followed.items[i];
        struct lifetime_sample *sample = &each.site->samples.items[each.sample_index];
        ASSERT(sample->dead_check == NOT_DEAD && sample->first_check <= check_times.count);
        if (*each.root != 0 && survey_has_reached(ref_decode(*each.root))) {
            followed.items[kept++] = each;
        } else {
            sample->dead_check = (uint32_t)check_times.count;
            root_free(each.root);
        }
    }
    followed.count = kept;
}

/* Random, so that checks cannot fall into step with the program's loops. */
static uint64_t choose_gap_bytes(uint64_t time_bytes, size_t traced_count) {
    uint64_t affordable_bytes = MIN(traced_count * GAP_BYTES_PER_TRACED, time_bytes / FEWEST_CHECKS_BY_TIME);
    uint64_t mean_bytes = MAX(MAX(time_bytes / CHECKS_BY_TIME, affordable_bytes), LEAST_GAP_BYTES);
    return (uint64_t)((double)mean_bytes * (0.5 + random_fraction()));
}

/* Nothing dies while one object is allocated, so one trace serves all the checks that fall within it. Other threads
 * may have carried the time past a check before they stopped. */
void lifetimes_check(size_t next_object_bytes) {
    if (!lifetimes_check_is_due(next_object_bytes))
        return;
    size_t traced_count = survey_begin_trace("check of lifetimes");
    note_deaths();
    survey_end_trace();
    while (lifetimes_check_is_due(next_object_bytes)) {
        uint64_t time_bytes = MAX(next_check_bytes, now_bytes);
        ASSERT(check_times.count == 0 || check_times.items[check_times.count - 1] < time_bytes);
        VECTOR_PUSH(&check_times, time_bytes);
        __atomic_store_n(&next_check_bytes, time_bytes + choose_gap_bytes(time_bytes, traced_count), __ATOMIC_RELAXED);
    }
}

uint64_t lifetimes_now_bytes(void) {
    return now_bytes;
}

const uint64_t *lifetimes_check_times(size_t *count) {
    *count = check_times.count;
    return check_times.items;
}
