/* The VM's side of a collection: efforts, the pause's clock, recent roots, soft references and workers. */
#include "tests/heap/scripted.h"

#include "vm/base/clock.h"
#include "vm/heap/pause.h"
#include "vm/instruments/history.h"
#include "vm/instruments/json.h"
#include "vm/library/known.h"

#include <string.h>

static char efforts[8];
static enum effort effort_that_works;
static bool is_always_complete;

static void note_effort(const struct collection_request *request, struct pause_report *report) {
    efforts[strlen(efforts)] = "OFL"[request->effort];
    report->is_complete = is_always_complete;
    script.is_full = request->effort != effort_that_works;
}

static const char *efforts_for(enum effort works, bool is_complete, uint32_t length, bool fits) {
    memset(efforts, 0, sizeof efforts);
    effort_that_works = works;
    is_always_complete = is_complete;
    script = (struct script){.is_full = true, .collect = note_effort};
    struct object *array = fake_try_new(self, SHAPE_BYTES, length);
    assert_int_equal(array != NULL, fits);
    hold(self, array);
    return efforts;
}

static void test_effort_rises_until_the_object_fits(void **state) {
    (void)state;
    assert_string_equal(efforts_for(EFFORT_ORDINARY, false, 8, true), "O");
    assert_string_equal(efforts_for(EFFORT_FULL, false, 8, true), "OF");
    assert_string_equal(efforts_for(EFFORT_LAST_RESORT, false, 8, true), "OFL");
}

static void test_complete_collection_is_not_repeated(void **state) {
    (void)state;
    assert_string_equal(efforts_for(EFFORT_FULL, true, 8, false), "OL");
}

static void test_absurd_size_still_clears_soft_references(void **state) {
    (void)state;
    assert_string_equal(efforts_for(EFFORT_LAST_RESORT, false, INT32_MAX, false), "L");
}

static pthread_barrier_t barrier;

static void allocate_together(struct thread *thread, unsigned number) {
    fake_await(thread, &barrier);
    fake_new_valued(thread, SHAPE_LEAF, number);
}

static void test_threads_that_fail_together_share_one_collection(void **state) {
    (void)state;
    pthread_barrier_init(&barrier, NULL, 8);
    for (int round = 0; round < 50; round++) {
        memset(efforts, 0, sizeof efforts);
        effort_that_works = EFFORT_ORDINARY;
        script = (struct script){.is_full = true, .collect = note_effort};
        fake_run_threads(self, 8, allocate_together);
        assert_string_equal(efforts, "O");
    }
}

static uint64_t inner_ns, instrument_ns;

static uint64_t spin(void) {
    uint64_t start_ns = clock_uptime_ns();
    while (clock_uptime_ns() < start_ns + 2000000)
        continue;
    return clock_uptime_ns() - start_ns;
}

static void run_instrument(void) {
    instrument_ns = spin();
}

static void take_time(const struct collection_request *request, struct pause_report *report) {
    (void)request, (void)report;
    inner_ns = spin();
    pause_off_the_clock("a slow instrument", run_instrument);
}

static void test_pause_counts_the_collector_and_not_the_instruments(void **state) {
    (void)state;
    script.collect = take_time;
    uint64_t start_ns = clock_uptime_ns();
    heap_collect(self, "Test");
    uint64_t outer_ns = clock_uptime_ns() - start_ns;
    struct pause_record record;
    history_await_pause(self, pause_latest_id(), &record);
    assert_in_range(record.duration_ns, inner_ns, outer_ns - instrument_ns);
}

/* A trace in which the objects from `young_start` on are young, `doomed` is dead, and `found` is the one reference. */
static struct object *young_start, *doomed, *found;
static size_t roots_seen;

static void count_roots(void *context, narrow_ref *const *slots, size_t count) {
    (void)context, (void)slots;
    roots_seen += count;
}

static struct object *survivor(void *context, struct object *object) {
    (void)context;
    return object == doomed ? NULL : object;
}

static void keep_alive(void *context, narrow_ref *slot) {
    (void)context;
    doomed = ref_decode(*slot) == doomed ? NULL : doomed;
}

static void complete(void *context) {
    (void)context;
}

static struct object *next_reference(void *context) {
    int *times_given = context;
    return ++*times_given <= 2 ? found : NULL;
}

static bool is_mature(void *context, struct object *object) {
    (void)context;
    return object < young_start;
}

static void trace(const struct collection_request *request, struct pause_report *report) {
    (void)report;
    bool is_young = request->effort == EFFORT_ORDINARY;
    roots_seen = 0;
    host.scan_roots(ROOTS_ALL | (is_young ? ROOTS_RECENT : 0), count_roots, NULL);
    host.process_references(
        &(struct liveness){&(int){0}, survivor, keep_alive, complete, next_reference, is_young ? is_mature : NULL});
}

static size_t roots_in_young_collection(void) {
    fake_collect_ordinary(self);
    return roots_seen;
}

static void test_young_collection_skips_roots_of_mature_objects(void **state) {
    (void)state;
    enum { COUNT = 30000, ONE_CHUNK = 200 };
    static narrow_ref *slots[COUNT];
    script.collect = trace;
    const struct object *old = fake_new(self, SHAPE_LEAF, 0);
    young_start = fake_new(self, SHAPE_LEAF, 0);
    for (size_t i = 0; i < COUNT; i++)
        slots[i] = root_new((enum root_kind)(i % 3), old);
    assert_int_equal(roots_in_young_collection(), COUNT);
    assert_int_equal(roots_in_young_collection(), 0);

    root_set(slots[1000], young_start);
    assert_in_range(roots_in_young_collection(), 1, ONE_CHUNK);
    assert_in_range(roots_in_young_collection(), 1, ONE_CHUNK);
    doomed = young_start;
    fake_collect_ordinary(self);
    assert_int_equal(*slots[1000], 0);
    assert_int_equal(roots_in_young_collection(), 0);

    heap_collect(self, "Test");
    assert_int_equal(roots_in_young_collection(), COUNT - 1);
    for (size_t i = 0; i < COUNT; i++)
        root_free(slots[i]);
}

static bool soft_referent_is_kept(int64_t idle_ms) {
    struct object *mirror = ref_decode(*known.soft_reference_class->mirror);
    found = doomed = NULL;
    heap_collect(self, "Test");
    struct handle referent = hold(self, fake_new(self, SHAPE_LEAF, 0));
    found = fake_new_reference(self, SHAPE_SOFT, referent);
    doomed = handle_get(referent);
    FIELD_AT(int64_t, found, REFERENCE_TIMESTAMP) = FIELD_AT(int64_t, mirror, 8) - idle_ms;
    heap_collect(self, "Test");
    fake_poll(self);
    assert_int_equal(times_enqueued(found), peek_referent(found) == NULL);
    return peek_referent(found) != NULL;
}

static void test_soft_reference_lives_a_second_for_each_free_megabyte(void **state) {
    (void)state;
    narrow_ref mirror = ref_encode(fake_new(self, SHAPE_LEAF, 0));
    known.soft_reference_class = &(struct class){.mirror = &mirror};
    known.soft_reference_clock_offset = 8;
    script.collect = trace;
    assert_true(soft_referent_is_kept(3000));
    assert_false(soft_referent_is_kept(3001));
    scripted_skip(EXTENT_RESERVE, 2 * MEGABYTE);
    assert_true(soft_referent_is_kept(1000));
    assert_false(soft_referent_is_kept(1001));
    known.soft_reference_class = NULL;
}

static void meet(void *context, unsigned worker) {
    pthread_barrier_wait(&barrier);
    ((unsigned *)context)[worker]++;
}

static void test_workers_run_at_once_and_each_once(void **state) {
    (void)state;
    unsigned runs[6] = {0};
    static const unsigned counts[] = {3, 6, 1, 2};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        pthread_barrier_init(&barrier, NULL, counts[i]);
        host.run_parallel(counts[i], meet, runs);
    }
    assert_memory_equal(runs, ((unsigned[]){4, 3, 2, 1, 1, 1}), sizeof runs);
}

static void test_any_bytes_become_valid_json(void **state) {
    (void)state;
    struct json json = {0};
    json_open(&json, NULL, '[');
    json_text(&json, NULL, "a\"\\\n{");
    json_text(&json, NULL, "\xc3\xa9 \xe9 \xf0\x9f\x98\x80 \xed\xa0\xbd\xed\xb8\x80 \xc0\x80");
    json_numbers(&json, NULL, (uint64_t[]){0, UINT64_MAX}, 2);
    json_close(&json, ']');
    json_close(&json, '\0');
    assert_string_equal(json.bytes,
                        "[\"a\\u0022\\u005c\\u000a{\",\"\\u00e9 \\u00e9 \xf0\x9f\x98\x80 \\ud83d\\ude00 \\u0000\","
                        "[0,18446744073709551615]]");
    free(json.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(test_effort_rises_until_the_object_fits),
        TEST(test_complete_collection_is_not_repeated),
        TEST(test_absurd_size_still_clears_soft_references),
        TEST(test_threads_that_fail_together_share_one_collection),
        TEST(test_pause_counts_the_collector_and_not_the_instruments),
        TEST(test_young_collection_skips_roots_of_mature_objects),
        TEST(test_soft_reference_lives_a_second_for_each_free_megabyte),
        TEST(test_workers_run_at_once_and_each_once),
        TEST(test_any_bytes_become_valid_json),
    };
    return cmocka_run_group_tests(tests, scripted_start, NULL);
}
