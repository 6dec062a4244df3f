/* The sampling of calls into the collector, against a clock that only the test advances. */
#include "vm/heap/mutator_time.h"

#include "vm/base/clock.h"
#include "vm/heap/host.h"
#include "vm/heap/observer.h"
#include "vm/heap/ticker.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { READING_NS = 20 };

static uint64_t now_ns, call_ns, reading_count, stall_count;
static uint64_t off_processor_ns, wait_count;
static enum { RUNS, IS_PREEMPTED, WAITS } in_calls; /* for all but the first 0.1 ms of each */
static struct stall_record last_stall;
static struct thread thread;
static struct barriers barriers;

uint64_t clock_uptime_ns(void) {
    reading_count++;
    return now_ns += READING_NS;
}

uint64_t ticker_count;
static bool is_ticking;

void ticker_start(void) {
    is_ticking = true;
}

uint64_t clock_thread_cpu_ns(void) {
    return now_ns - off_processor_ns;
}

uint64_t clock_thread_wait_count(void) {
    return wait_count;
}

static struct object *allocate(struct mutator *mutator, size_t size_bytes) {
    (void)mutator, (void)size_bytes;
    ticker_count += is_ticking ? (now_ns + call_ns) / TICK_NS - now_ns / TICK_NS : 0;
    now_ns += call_ns;
    off_processor_ns += in_calls == RUNS ? 0 : call_ns - 100000;
    wait_count += in_calls == WAITS;
    return NULL;
}

static void remember(struct mutator *mutator, narrow_ref *slot) {
    (void)mutator;
    ++*slot;
    now_ns += call_ns;
}

static void note_stall(const struct stall_record *stall) {
    stall_count++;
    last_stall = *stall;
}

const struct collector *collector = &(struct collector){.allocate = allocate};
const struct heap_observer *heap_observers[] = {&(struct heap_observer){.stall_recorded = note_stall}, NULL};

static int reset(void **state) {
    (void)state;
    barriers = (struct barriers){.remember = remember};
    mutator_time_start(&barriers);
    thread = (struct thread){0};
    reading_count = stall_count = 0;
    in_calls = RUNS;
    return 0;
}

/* The mutator works for `gap_ns`, and then the collector for `duration_ns`. */
static void allocate_after(uint64_t gap_ns, uint64_t duration_ns, size_t size_bytes) {
    now_ns += gap_ns;
    call_ns = duration_ns;
    mutator_time_allocate(&thread.mutator, size_bytes);
}

static void start_a_burst(void) {
    while (thread.account.allocations.skips_left == 0)
        allocate_after(10, 10, 16);
}

static void test_calls_that_are_far_apart_are_timed_exactly(void **state) {
    (void)state;
    for (uint64_t i = 1; i <= 1000; i++)
        allocate_after(6000, i, 16);
    assert_int_equal(thread.account.collector_ns, 1000 * 1001 / 2);
    assert_int_equal(stall_count, 0);
}

static void test_frequent_calls_are_estimated_from_a_few(void **state) {
    (void)state;
    uint64_t total_ns = 0;
    for (int i = 0; i < 4000000; i++) { /* A sampler with a fixed period could miss every long call, or hit each. */
        allocate_after(10, i % 64 == 0 ? 1000 : 10, 16);
        total_ns += call_ns;
    }
    assert_in_range(thread.account.collector_ns, total_ns * 9 / 10, total_ns * 11 / 10);
    assert_in_range(reading_count, 1, 4000000 / 30);
}

static void test_barriers_all_run_and_are_estimated(void **state) {
    (void)state;
    narrow_ref call_count = 0;
    call_ns = 15;
    for (int i = 0; i < 1000000; i++, now_ns += 5)
        barriers.remember(&thread.mutator, &call_count);
    assert_int_equal(call_count, 1000000);
    assert_in_range(thread.account.collector_ns, 14900000, 15000000);
    assert_null(barriers.shade);
}

static void test_stall_in_a_burst_is_seen_and_never_overstated(void **state) {
    (void)state;
    start_a_burst();
    uint64_t start_ns = now_ns, before_ns = thread.account.collector_ns;
    allocate_after(0, 50 * NS_PER_MS, 16);
    assert_int_equal(stall_count, 1);
    assert_in_range(last_stall.duration_ns, call_ns - 2 * TICK_NS, call_ns);
    assert_in_range(last_stall.start_ns, start_ns, now_ns - last_stall.duration_ns);
    assert_int_equal(thread.account.collector_ns - before_ns, last_stall.duration_ns);
}

static void test_sampled_stall_stands_for_no_other_call(void **state) {
    (void)state;
    start_a_burst();
    while (thread.account.allocations.skips_left > 0)
        allocate_after(10, 10, 16);
    uint64_t before_ns = thread.account.collector_ns;
    allocate_after(0, STALL_NS, 16);
    assert_int_equal(stall_count, 1);
    assert_int_equal(thread.account.collector_ns - before_ns, STALL_NS);
}

static void test_large_object_is_timed_in_a_burst(void **state) {
    (void)state;
    start_a_burst();
    uint64_t before_ns = thread.account.collector_ns;
    allocate_after(0, 300000, 1 << 20);
    assert_in_range(thread.account.collector_ns - before_ns, 300000, 300000 + READING_NS);
}

static void test_waiting_counts_and_preemption_does_not(void **state) {
    (void)state;
    in_calls = IS_PREEMPTED;
    allocate_after(NS_PER_MS, 20 * NS_PER_MS, 16);
    assert_int_equal(thread.account.collector_ns, 100000);
    assert_int_equal(stall_count, 0);
    in_calls = WAITS;
    allocate_after(NS_PER_MS, 20 * NS_PER_MS, 16);
    assert_int_equal(stall_count, 1);
    assert_int_equal(last_stall.duration_ns, 20 * NS_PER_MS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(test_calls_that_are_far_apart_are_timed_exactly, reset),
        cmocka_unit_test_setup(test_frequent_calls_are_estimated_from_a_few, reset),
        cmocka_unit_test_setup(test_barriers_all_run_and_are_estimated, reset),
        cmocka_unit_test_setup(test_stall_in_a_burst_is_seen_and_never_overstated, reset),
        cmocka_unit_test_setup(test_sampled_stall_stands_for_no_other_call, reset),
        cmocka_unit_test_setup(test_large_object_is_timed_in_a_burst, reset),
        cmocka_unit_test_setup(test_waiting_counts_and_preemption_does_not, reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
