/* Reading the clock twice costs more than the shortest calls do, so frequent calls are sampled. A thread times about
 * one call of each kind in SPACING_NS, and that call stands for those that it skipped. Calls that come further apart
 * are all timed. How many to skip is drawn before they are made, so the sum is an unbiased estimate, and drawn at
 * random, so that it cannot fall into step with a loop.
 *
 * On a busy machine the system takes the processor away in the middle of some calls, and that is no fault of the
 * collector's. The thread's CPU clock shows it, but is too slow to read around each call. So it is read now and then,
 * as a baseline, and again only after a long call. */
#include "vm/heap/mutator_time.h"

#include "vm/base/clock.h"
#include "vm/heap/host.h"
#include "vm/heap/observer.h"
#include "vm/heap/ticker.h"

#include <sys/param.h>

enum {
    SPACING_NS = 5000,
    LONG_CALL_NS = 50 * 1000,
    OLDEST_BASELINE_NS = 500 * 1000,
    LONGEST_PERIOD = 1024,        /* in calls, on average */
    ALWAYS_TIMED_BYTES = 8 * 1024 /* zeroing so large an object takes far longer than reading the clock */
};

bool mutator_time_is_on;

/* Fixed by mutator_time_start. */
static struct barriers untimed;
static uint64_t clock_cost_ns;

ALWAYS_INLINE struct thread *thread_of(struct mutator *mutator) {
    return CONTAINER_OF(mutator, struct thread, mutator);
}

static struct thread_clocks read_clocks(void) {
    return (struct thread_clocks){clock_uptime_ns(), clock_thread_cpu_ns(), clock_thread_wait_count()};
}

/* Returns the time. */
static uint64_t begin_call(struct thread *thread) {
    uint64_t now_ns = clock_uptime_ns();
    if (LIKELY(now_ns - thread->account.baseline.uptime_ns <= OLDEST_BASELINE_NS))
        return now_ns;
    thread->account.baseline = read_clocks();
    return clock_uptime_ns();
}

static void add_waiting(struct thread *thread, uint64_t waiting_ns) {
    __atomic_store_n(&thread->account.waiting_ns, thread->account.waiting_ns + waiting_ns, __ATOMIC_RELAXED);
}

/* If the thread has never chosen to wait since the baseline, all its time off the processor was forced on it. */
static uint64_t less_preemption_ns(struct thread *thread, uint64_t elapsed_ns) {
    if (LIKELY(elapsed_ns < LONG_CALL_NS))
        return elapsed_ns;
    struct thread_clocks then = thread->account.baseline, now = read_clocks();
    thread->account.baseline = now;
    uint64_t passed_ns = now.uptime_ns - then.uptime_ns;
    uint64_t absent_ns = MIN(elapsed_ns, passed_ns - MIN(passed_ns, now.cpu_ns - then.cpu_ns));
    if (now.wait_count == then.wait_count)
        return elapsed_ns - absent_ns;
    add_waiting(thread, absent_ns);
    return elapsed_ns;
}

/* A stall stands for itself alone, since the stalls among skipped allocations are found another way. */
static void add_call(struct thread *thread, const char *name, uint64_t start_ns, uint64_t duration_ns,
                     uint64_t call_count) {
    bool is_stall = duration_ns >= STALL_NS;
    /* Relaxed: a thread that reads another's total may be a little stale. */
    __atomic_store_n(&thread->account.collector_ns,
                     thread->account.collector_ns + duration_ns * (is_stall ? 1 : call_count), __ATOMIC_RELAXED);
    if (is_stall)
        OBSERVERS_NOTIFY(stall_recorded, &(struct stall_record){name, thread->system_id, start_ns, duration_ns});
}

void mutator_time_add_work(struct thread *thread, const char *name, uint64_t start_ns, uint64_t end_ns) {
    if (mutator_time_is_on && end_ns > start_ns)
        add_call(thread, name, start_ns, end_ns - start_ns, 1);
}

void mutator_time_add_wait(struct thread *thread, const char *name, uint64_t start_ns, uint64_t end_ns) {
    mutator_time_add_work(thread, name, start_ns, end_ns);
    if (mutator_time_is_on && end_ns > start_ns)
        add_waiting(thread, end_ns - start_ns);
}

ALWAYS_INLINE bool skips_call(struct call_sampler *sampler) {
    if (UNLIKELY(sampler->skips_left == 0))
        return false;
    sampler->skips_left--;
    return true;
}

static void finish_sample(struct thread *thread, struct call_sampler *sampler, const char *name, uint64_t start_ns) {
    uint64_t end_ns = clock_uptime_ns(), call_count = sampler->skip_count + 1;
    uint64_t elapsed_ns = MAX(end_ns - start_ns, clock_cost_ns) - clock_cost_ns;
    add_call(thread, name, start_ns, less_preemption_ns(thread, elapsed_ns), call_count);

    uint64_t period = MIN(SPACING_NS * call_count / MAX(end_ns - sampler->last_ns, 1), LONGEST_PERIOD);
    uint64_t random = end_ns * 0x9e3779b97f4a7c15 >> 32; /* Fibonacci hashing of the clock */
    sampler->skips_left = sampler->skip_count = period > 1 ? (uint32_t)(random % (2 * period - 1)) : 0;
    sampler->last_ns = end_ns;
}

static __attribute__((noinline)) void add_unsampled_stall(struct thread *thread, uint64_t least_ns) {
    uint64_t start_ns = clock_uptime_ns() - least_ns;
    add_call(thread, "Allocation", start_ns, less_preemption_ns(thread, least_ns), 1);
}

/* An allocation may wait for a concurrent cycle, and such a stall must not be missed. If the ticker has ticked twice or
 * more, the call lasted at least from the first of those ticks to the last. */
ALWAYS_INLINE struct object *allocate_unsampled(struct mutator *mutator, size_t size_bytes) {
    uint64_t ticks_before = __atomic_load_n(&ticker_count, __ATOMIC_RELAXED);
    struct object *object = collector->allocate(mutator, size_bytes);
    uint64_t tick_count = __atomic_load_n(&ticker_count, __ATOMIC_RELAXED) - ticks_before;
    if (UNLIKELY(tick_count >= 2))
        add_unsampled_stall(thread_of(mutator), (tick_count - 1) * TICK_NS);
    return object;
}

static __attribute__((noinline)) struct object *allocate_timed(struct mutator *mutator, size_t size_bytes) {
    struct thread *thread = thread_of(mutator);
    uint64_t start_ns = begin_call(thread);
    struct object *object = collector->allocate(mutator, size_bytes);
    if (size_bytes >= ALWAYS_TIMED_BYTES)
        add_call(thread, "Allocation", start_ns, less_preemption_ns(thread, clock_uptime_ns() - start_ns), 1);
    else
        finish_sample(thread, &thread->account.allocations, "Allocation", start_ns);
    if (thread->account.allocations.skips_left > 0)
        ticker_start();
    return object;
}

struct object *mutator_time_allocate(struct mutator *mutator, size_t size_bytes) {
    if (size_bytes < ALWAYS_TIMED_BYTES && skips_call(&thread_of(mutator)->account.allocations))
        return allocate_unsampled(mutator, size_bytes);
    return allocate_timed(mutator, size_bytes);
}

/* The slow paths of `struct barriers`: the member, its parameters, and its arguments. */
#define SLOW_PATHS(X)                                                                                           \
    X(shade, (struct mutator * mutator, struct object * object), (mutator, object))                             \
    X(log_slot, (struct mutator * mutator, struct object * holder, narrow_ref * slot), (mutator, holder, slot)) \
    X(remember, (struct mutator * mutator, narrow_ref * slot), (mutator, slot))                                 \
    X(on_read, (struct mutator * mutator, struct object * holder, narrow_ref * slot), (mutator, holder, slot))  \
    X(on_write, (struct mutator * mutator, struct object * holder, narrow_ref * slot, narrow_ref value),        \
      (mutator, holder, slot, value))

/* Two functions, so that a skipped call saves no registers. */
#define AS_TIMED_FUNCTION(member, parameters, arguments)                                               \
    static __attribute__((noinline)) void sampled_##member parameters {                                \
        uint64_t start_ns = begin_call(thread_of(mutator));                                            \
        untimed.member arguments;                                                                      \
        finish_sample(thread_of(mutator), &thread_of(mutator)->account.barriers, "Barrier", start_ns); \
    }                                                                                                  \
    static void timed_##member parameters {                                                            \
        if (skips_call(&thread_of(mutator)->account.barriers))                                         \
            untimed.member arguments;                                                                  \
        else                                                                                           \
            sampled_##member arguments;                                                                \
    }
SLOW_PATHS(AS_TIMED_FUNCTION)

/* The one slow path that has a result. */
static narrow_ref timed_heal(struct mutator *mutator, narrow_ref *slot, narrow_ref value) {
    struct thread *thread = thread_of(mutator);
    if (skips_call(&thread->account.barriers))
        return untimed.heal(mutator, slot, value);
    uint64_t start_ns = begin_call(thread);
    narrow_ref healed = untimed.heal(mutator, slot, value);
    finish_sample(thread, &thread->account.barriers, "Barrier", start_ns);
    return healed;
}

/* What a timed call that does nothing would seem to take. */
static uint64_t measure_clock_cost_ns(void) {
    uint64_t least_ns = UINT64_MAX;
    for (int i = 0; i < 32; i++) {
        uint64_t start_ns = clock_uptime_ns(), cost_ns = clock_uptime_ns() - start_ns;
        least_ns = MIN(least_ns, cost_ns);
    }
    return least_ns;
}

void mutator_time_start(struct barriers *barriers) {
    mutator_time_is_on = true;
    clock_cost_ns = measure_clock_cost_ns();
    untimed = *barriers;
#define AS_REPLACEMENT(member, ...) barriers->member = untimed.member != NULL ? timed_##member : NULL;
    SLOW_PATHS(AS_REPLACEMENT)
    AS_REPLACEMENT(heal, )
}
