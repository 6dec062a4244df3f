/* What lxr promises beyond the contract. */
#include "tests/contract/claims.h"

#include "vm/heap/pause.h"
#include "vm/instruments/history.h"

#include <sched.h>

/* The background thread writes some counters, so they are read with the world stopped. */
static uint64_t counted(const char *name) {
    pause_inspection_begin(self);
    uint64_t value = counter_value(name);
    pause_inspection_end(self);
    return value;
}

static void collect_until(const char *counter, uint64_t wanted) {
    for (; counted(counter) < wanted; sched_yield())
        fake_collect_ordinary(self);
}

/* One trace may have taken its snapshot already, and the last must have swept. */
static void await_whole_trace(void) {
    collect_until("cycles", counted("cycles") + 3);
}

static void assert_no_full_collection(void) {
    struct pause_record record;
    for (uint64_t id = 0, end = pause_started_count(); id < end; id = record.id + 1) {
        history_await_pause(self, id, &record);
        assert_string_not_equal(record.report.name, "Full");
    }
}

static struct object *element(struct handle array, size_t index) {
    return array_load_ref(&self->mutator, handle_get(array), index);
}

static void test_young_garbage_is_never_counted(void **state) {
    (void)state;
    struct handle kept = hold(self, fake_new_valued(self, SHAPE_PAIR, 1));
    const struct object *before = handle_get(kept);
    handle_set(new_pairs(10000), NULL);
    fake_collect_ordinary(self);
    assert_int_equal(counted("increments"), 1);
    assert_int_equal(counted("decrements"), 0);
    assert_int_equal(host.work->copied_bytes, PAIR_BYTES);
    assert_ptr_not_equal(handle_get(kept), before);
    assert_in_range(heap_usage().used_bytes, PAIR_BYTES, 128); /* One line. */
}

static void test_stores_into_one_slot_are_coalesced(void **state) {
    (void)state;
    struct handle old = hold(self, fake_new_valued(self, SHAPE_PAIR, 1));
    fake_collect_ordinary(self);
    for (uint32_t i = 0; i < 1000; i++) {
        struct object *leaf = fake_new_valued(self, SHAPE_LEAF, i);
        field_store_ref(&self->mutator, handle_get(old), LEFT, leaf);
    }
    fake_collect_ordinary(self);
    assert_int_equal(self->mutator.barrier_slow_paths, 1);
    assert_int_equal(counted("increments"), 3); /* The root twice, and the slot. */
}

static void test_counting_frees_mature_objects_without_a_trace(void **state) {
    (void)state;
    enum { COUNT = 50000 };
    struct handle pairs = new_pairs(COUNT);
    fake_collect_ordinary(self);
    handle_set(pairs, NULL);
    collect_until("freed_objects", COUNT + 1);
    assert_int_equal(counted("freed_objects"), COUNT + 1);
    while (heap_usage().used_bytes != 0)
        fake_collect_ordinary(self);
    assert_int_equal(host.work->marked_bytes, 0);
}

static void test_trace_frees_cycles_and_stuck_objects(void **state) {
    (void)state;
    enum { COUNT = 1000 };
    struct handle pairs = new_pairs(COUNT), popular = hold(self, fake_new_valued(self, SHAPE_LEAF, 1));
    for (uint32_t i = 0; i < COUNT; i++) {
        field_store_ref(&self->mutator, element(pairs, i), LEFT, element(pairs, (i + 1) % COUNT));
        field_store_ref(&self->mutator, element(pairs, i), RIGHT, handle_get(popular));
    }
    fake_collect_ordinary(self);
    handle_set(pairs, NULL);
    handle_set(popular, NULL);
    await_whole_trace();
    /* The array is freed by whichever comes to it first. */
    assert_in_range(counted("swept_objects"), COUNT + 1, COUNT + 2);
    assert_int_equal(counted("swept_objects") + counted("freed_objects"), COUNT + 2);
    assert_no_full_collection();
}

static void test_a_trace_starts_on_request(void **state) {
    (void)state;
    assert_true(heap_request_cycle());
    collect_until("cycles", 1);
    assert_no_full_collection();
}

static void test_remark_clears_references_and_unloads_classes(void **state) {
    (void)state;
    struct handle holder = hold(self, fake_new_valued(self, SHAPE_PAIR, 1));
    narrow_ref *holder_slot = fake_load_guest(handle_get(holder));
    struct handle guest = hold(self, fake_new_valued(self, SHAPE_GUEST, 2));
    struct handle weak = hold(self, fake_new_reference(self, SHAPE_WEAK, guest));
    handle_set(holder, NULL);
    await_whole_trace();
    assert_int_not_equal(*holder_slot, 0);
    assert_ptr_equal(peek_referent(handle_get(weak)), handle_get(guest));

    handle_set(guest, NULL);
    await_whole_trace();
    assert_int_equal(*holder_slot, 0);
    assert_null(peek_referent(handle_get(weak)));
    assert_no_full_collection();
}

static void test_young_referent_is_cleared_by_the_next_pause(void **state) {
    (void)state;
    struct handle leaf = hold(self, fake_new_valued(self, SHAPE_LEAF, 1));
    struct handle weak = hold(self, fake_new_reference(self, SHAPE_WEAK, leaf));
    handle_set(leaf, NULL);
    fake_collect_ordinary(self);
    assert_null(peek_referent(handle_get(weak)));
    assert_int_equal(times_enqueued(handle_get(weak)), 1);
}

/* The pairs that are kept hold every line, so only evacuation can free a block. */
static void test_remark_evacuates_sparse_blocks(void **state) {
    (void)state;
    enum { COUNT = 50000, KEEP_EVERY = 5 };
    struct handle pairs = new_pairs(COUNT);
    fake_collect_ordinary(self);
    size_t full_bytes = heap_usage().used_bytes;
    for (uint32_t i = 0; i < COUNT; i++)
        if (i % KEEP_EVERY != 0)
            array_store_ref(&self->mutator, handle_get(pairs), i, NULL);
    collect_until("evacuated_bytes", COUNT / KEEP_EVERY * PAIR_BYTES * 9 / 10);
    await_whole_trace();
    assert_true(heap_usage().used_bytes < full_bytes / 2);
    for (uint32_t i = 0; i < COUNT; i += KEEP_EVERY)
        assert_int_equal(*value_of(element(pairs, i)), i);
    assert_no_full_collection();
}

/* Each move puts a pair's only pointer in a young box, and lets the old box die: perhaps grey, and before the trace has
 * come to it. Dropping pairs leaves sparse blocks, so that evacuation races with all this too. */
static void test_objects_that_move_between_boxes_during_traces_survive(void **state) {
    (void)state;
    enum { COUNT = 8000 };
    struct handle boxes = new_pairs(COUNT), moving = hold(self, NULL);
    struct mutator *mutator = &self->mutator;
    uint64_t seed = 1;
    for (uint32_t step = 0; step < 10 * COUNT || counted("cycles") < 4; step += 1000) {
        for (uint32_t i = 0; i < 1000; i++) {
            uint32_t index = random_next(&seed) % COUNT;
            handle_set(moving, field_load_ref(mutator, element(boxes, index), LEFT));
            if (handle_get(moving) == NULL || i % 8 == 0)
                handle_set(moving, fake_new_valued(self, SHAPE_LEAF, index));
            assert_int_equal(*value_of(handle_get(moving)), index);
            struct object *box = fake_new_valued(self, SHAPE_PAIR, index);
            field_store_ref(mutator, box, LEFT, handle_get(moving));
            array_store_ref(mutator, handle_get(boxes), index, box);
        }
        fake_collect_ordinary(self);
    }
    assert_pairs_intact(boxes);
    assert_no_full_collection();
}

static void test_store_without_its_barrier_breaks_a_rule(void **state) {
    (void)state;
    struct handle old = hold(self, fake_new_valued(self, SHAPE_PAIR, 1));
    fake_collect_fully(self);
    struct object *young = fake_new_valued(self, SHAPE_PAIR, 2);
    narrow_ref *slot = object_slot(handle_get(old), LEFT);
    *slot = ref_encode(young);
    assert_non_null(heap_collector()->check_edge(handle_get(old), slot));
    *slot = 0;
    field_store_ref(&self->mutator, handle_get(old), LEFT, young);
    assert_null(heap_collector()->check_edge(handle_get(old), slot));
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_young_garbage_is_never_counted),
        cmocka_unit_test(test_stores_into_one_slot_are_coalesced),
        cmocka_unit_test(test_counting_frees_mature_objects_without_a_trace),
        cmocka_unit_test(test_trace_frees_cycles_and_stuck_objects),
        cmocka_unit_test(test_a_trace_starts_on_request),
        cmocka_unit_test(test_remark_clears_references_and_unloads_classes),
        cmocka_unit_test(test_young_referent_is_cleared_by_the_next_pause),
        cmocka_unit_test(test_remark_evacuates_sparse_blocks),
        cmocka_unit_test(test_objects_that_move_between_boxes_during_traces_survive),
        cmocka_unit_test(test_store_without_its_barrier_breaks_a_rule),
    };
    return claims_run(tests, COUNT_OF(tests), count, arguments);
}
