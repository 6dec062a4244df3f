/* The limits and the count of five are those of HotSpot's parallel collector. The least duration is ours: the last few
 * collections before any heap is full recover little, and those should end in the usual error. */
#include "vm/heap/overhead_limit.h"

#include "vm/base/clock.h"
#include "vm/heap/heap.h"
#include "vm/heap/host.h"
#include "vm/heap/options.h"
#include "vm/heap/pause_count.h"

enum { STREAK_MIN_COLLECTIONS = 5, STREAK_MIN_NS = 2 * NS_PER_S, SHUTDOWN_COLLECTIONS = 10 };

static size_t recovered_bytes;  /* by all pauses since the last one that collected the whole heap */
static bool is_thrashing;       /* by that one */
static uint64_t complete_ns;    /* how long it took */
static bool has_given_up;       /* an allocation has failed for the limit since the thrashing began */
static uint64_t signal_time_ns; /* of the last request to shut down, or 0; relaxed, as a signal handler writes it */

/* The program's time is what lies between stops. Handing over between the two, which takes long when there are
 * more threads than cores, counts for neither it nor the pauses. */
static uint64_t program_ns, resumed_ns;

/* The whole-heap collections in a row that allocation has asked for in a thrashing heap. */
static struct {
    unsigned count;
    uint64_t start_ns, earlier_program_ns, earlier_pauses_ns;
    bool is_over_limit;
} streak;

void overhead_note_stop(void) {
    program_ns += clock_uptime_ns() - resumed_ns;
}

void overhead_note_resume(void) {
    resumed_ns = clock_uptime_ns();
}

static void end_streak(void) {
    streak.count = 0;
    streak.is_over_limit = false;
}

static void extend_streak(uint64_t now_ns) {
    if (streak.count++ == 0) {
        streak.start_ns = now_ns;
        streak.earlier_program_ns = program_ns;
        streak.earlier_pauses_ns = pause_total_ns();
    }
    if (streak.count < STREAK_MIN_COLLECTIONS || (now_ns - streak.start_ns < STREAK_MIN_NS && !has_given_up))
        return;
    uint64_t paused_ns = pause_total_ns() - streak.earlier_pauses_ns, ran_ns = program_ns - streak.earlier_program_ns;
    if (paused_ns * 100 >= (paused_ns + ran_ns) * heap_options.time_limit_percent)
        streak.is_over_limit = true;
    else
        end_streak();
}

void overhead_note_pause(const struct pause_record *record, bool is_for_allocation) {
    struct space_usage before = spaces_total(record->before, record->space_count);
    struct space_usage after = spaces_total(record->after, record->space_count);
    if (before.used_bytes > after.used_bytes)
        recovered_bytes += before.used_bytes - after.used_bytes;
    if (!record->report.is_complete)
        return;
    /* Rounding to a collector's blocks or regions may leave a little of the largest size unused. */
    bool can_grow = after.committed_bytes < host.max_bytes - host.max_bytes / 8;
    is_thrashing = !can_grow && recovered_bytes * 100 < after.committed_bytes * heap_options.free_limit_percent;
    recovered_bytes = 0;
    complete_ns = clock_uptime_ns() - record->start_ns;
    if (!is_thrashing) {
        has_given_up = false;
        end_streak();
    } else if (is_for_allocation) {
        extend_streak(record->start_ns);
    }
}

bool overhead_limit_is_exceeded(void) {
    return heap_options.limits_overhead && streak.is_over_limit;
}

void overhead_note_failure(bool is_over_limit) {
    has_given_up |= is_over_limit;
    end_streak();
}

void heap_expect_shutdown(void) {
    __atomic_store_n(&signal_time_ns, clock_monotonic_ns(), __ATOMIC_RELAXED);
}

/* Not for ever, because a shutdown hook may wait for the threads that yield. */
uint64_t overhead_yield_deadline_ns(const struct thread *thread) {
    uint64_t since_ns = __atomic_load_n(&signal_time_ns, __ATOMIC_RELAXED);
    if (since_ns == 0 || !is_thrashing || thread->serves_signals)
        return 0;
    uint64_t deadline_ns = since_ns + NS_PER_S + SHUTDOWN_COLLECTIONS * complete_ns;
    return clock_monotonic_ns() < deadline_ns ? deadline_ns : 0;
}
