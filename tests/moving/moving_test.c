/* What the moving collectors promise beyond the contract. */
#include "tests/contract/claims.h"

#include "vm/base/flags.h"
#include "vm/instruments/history.h"

#include <string.h>

static uint64_t flag_value(const char *name) {
    return *(const uint64_t *)flags_find(name)->value;
}

static struct space_usage space_named(const char *word) {
    struct space_usage usage[SPACES_MAX], *space = usage;
    heap_collector()->spaces(usage);
    while (strstr(space->name, word) == NULL)
        space++;
    return *space;
}

/* With the copy reserve, which Runtime leaves out. */
static size_t committed_bytes(void) {
    struct space_usage usage[SPACES_MAX];
    size_t total_bytes = 0;
    for (size_t i = heap_collector()->spaces(usage); i > 0; i--)
        total_bytes += usage[i - 1].committed_bytes;
    return total_bytes;
}

static narrow_ref *element(struct handle array, size_t index) {
    return &array_slots(handle_get(array))[index];
}

static void test_object_is_promoted_after_its_threshold(void **state) {
    (void)state;
    hold(self, fake_new_valued(self, SHAPE_PAIR, 1));
    for (uint64_t i = 0; i < flag_value("MaxTenuringThreshold"); i++) {
        fake_collect_ordinary(self);
        assert_int_equal(space_named("Survivor").used_bytes, PAIR_BYTES);
        assert_int_equal(space_named("Old").used_bytes, 0);
    }
    fake_collect_ordinary(self);
    assert_int_equal(space_named("Survivor").used_bytes, 0);
    assert_int_equal(space_named("Old").used_bytes, PAIR_BYTES);
}

static void test_crowded_survivors_are_promoted_early(void **state) {
    (void)state;
    struct handle pairs = new_pairs(space_named("Survivor").reserve_bytes * 2 / 3 / (PAIR_BYTES + sizeof(narrow_ref)));
    fake_collect_ordinary(self);
    assert_int_equal(space_named("Old").used_bytes, 0);
    fake_collect_ordinary(self);
    assert_int_equal(space_named("Survivor").used_bytes, 0);
    assert_pairs_intact(pairs);
}

static void test_large_object_starts_old(void **state) {
    (void)state;
    uint32_t length = flag_value("PretenureSizeThreshold") - ARRAY_WIDE_BASE_OFFSET;
    fake_new(self, SHAPE_BYTES, length - OBJECT_ALIGN_BYTES);
    fake_new_valued(self, SHAPE_PAIR, 1);
    assert_int_equal(space_named("Old").used_bytes, 0);
    fake_new(self, SHAPE_BYTES, length);
    assert_int_equal(space_named("Old").used_bytes, flag_value("PretenureSizeThreshold"));
}

static void test_object_starts_in_eden_if_it_fits(void **state) {
    (void)state;
    size_t eden_bytes = space_named("Eden").committed_bytes;
    fake_new_valued(self, SHAPE_PAIR, 1);
    fake_new(self, SHAPE_BYTES, eden_bytes - ARRAY_WIDE_BASE_OFFSET);
    assert_int_equal(space_named("Eden").used_bytes, eden_bytes);
    assert_int_equal(space_named("Old").used_bytes, 0);
    fake_new(self, SHAPE_BYTES, eden_bytes);
    assert_int_equal(space_named("Old").used_bytes, eden_bytes + ARRAY_WIDE_BASE_OFFSET);
}

/* The spaces are Eden, the survivors and the old generation. */
static void test_collection_usage_follows_the_pauses_that_collect_a_space(void **state) {
    (void)state;
    new_pairs(1000);
    fake_collect_fully(self);
    size_t old_bytes = space_named("Old").used_bytes;
    assert_int_equal(history_space_after_collection(2).used_bytes, old_bytes);
    for (int i = 0; i < 3; i++) {
        new_pairs(1000);
        fake_new(self, SHAPE_BYTES, MEGABYTE); /* g1 counts it as old, and frees it in a young pause. */
        fake_collect_ordinary(self);
        assert_int_equal(history_space_after_collection(1).used_bytes, space_named("Survivor").used_bytes);
        assert_int_equal(history_space_after_collection(2).used_bytes, old_bytes);
    }
    assert_true(space_named("Old").used_bytes > old_bytes);
}

/* No full collection comes, so it is the remark that counts, and not the young pauses after it. */
static void test_collection_usage_outlasts_a_concurrent_cycle(void **state) {
    (void)state;
    new_pairs(1000);
    while (counter_value("cycles") == 0)
        fake_collect_ordinary(self);
    for (int i = 0; i < 20; i++) {
        fake_new_valued(self, SHAPE_PAIR, 1);
        fake_collect_ordinary(self);
        assert_true(history_space_after_collection(2).used_bytes >= 1000 * PAIR_BYTES);
        assert_int_equal(history_space_after_collection(0).used_bytes, 0);
    }
}

static void test_failed_promotion_loses_nothing(void **state) {
    (void)state;
    hold(self, fake_new(self, SHAPE_BYTES, space_named("Old").max_bytes - MEGABYTE));
    struct handle pairs = new_pairs(200000);
    fake_collect_ordinary(self);
    assert_int_equal(counter_value("promotion_failures"), 1);
    assert_pairs_intact(pairs);
    fake_churn(self, HEAP_BYTES);
    assert_pairs_intact(pairs);
}

/* Each pair is reached from the array and from two others at random, so workers race for it. */
static void test_wide_graph_is_copied_exactly_once(void **state) {
    (void)state;
    enum { COUNT = 40000 };
    struct handle pairs = new_pairs(COUNT);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 2 * COUNT; i++) {
        struct object *pair = ref_decode(*element(pairs, i / 2));
        field_store_ref(&self->mutator, pair, i % 2 ? LEFT : RIGHT,
                        ref_decode(*element(pairs, random_next(&seed) % COUNT)));
    }
    for (size_t round = 1; round <= 20; round++) {
        uint64_t before_bytes = host.work->copied_bytes;
        fake_collect_ordinary(self);
        size_t live_bytes = COUNT * PAIR_BYTES + shape_bytes(SHAPE_REFS, COUNT);
        assert_int_equal(host.work->copied_bytes - before_bytes, round <= STATUS_AGE_MAX + 1 ? live_bytes : 0);
    }
    assert_pairs_intact(pairs);
    assert_int_equal(counter_value("mark_stack_overflows") > 0, flag_value("MarkStackSize") < 100);
}

static void test_compaction_keeps_order_and_leaves_no_holes(void **state) {
    (void)state;
    enum { COUNT = 200000, KEPT_PREFIX = 1000 };
    struct handle pairs = new_pairs(COUNT);
    fake_collect_fully(self);
    uint64_t seed = 1;
    for (uint32_t i = KEPT_PREFIX; i < COUNT; i++)
        if (random_next(&seed) % 8 == 0)
            array_store_ref(&self->mutator, handle_get(pairs), i, NULL);
    fake_collect_fully(self);

    char *expected = host.heap_base + shape_bytes(SHAPE_REFS, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        if (*element(pairs, i) != 0) {
            assert_ptr_equal(ref_decode(*element(pairs, i)), expected);
            assert_int_equal(*value_of((struct object *)expected), i);
            expected += PAIR_BYTES;
        }
    }
}

static void test_full_collection_leaves_old_objects_in_place(void **state) {
    (void)state;
    struct handle dropped = new_pairs(50000);
    fake_collect_ordinary(self);
    struct handle kept = new_pairs(50000);
    fake_collect_ordinary(self);
    size_t before_bytes = space_named("Old").used_bytes;
    uint64_t copied_bytes = host.work->copied_bytes;
    handle_set(dropped, NULL);
    fake_collect_fully(self);
    assert_int_equal(host.work->copied_bytes, copied_bytes);
    assert_true(space_named("Old").used_bytes < before_bytes * 6 / 10);
    assert_pairs_intact(kept);
}

/* Half of the heap is young. Garbage between the live objects must not cost them their room. */
static void test_live_objects_can_fill_both_generations(void **state) {
    (void)state;
    enum { LENGTH = 200 };
    struct handle list = hold(self, NULL);
    for (size_t live_bytes = 0; live_bytes < HEAP_BYTES / 10 * 8; live_bytes += shape_bytes(SHAPE_REFS, LENGTH)) {
        fake_new(self, SHAPE_BYTES, 500);
        struct object *link = fake_new(self, SHAPE_REFS, LENGTH);
        array_store_ref(&self->mutator, link, 0, handle_get(list));
        handle_set(list, link);
    }
    assert_true(space_named("Eden").used_bytes > HEAP_BYTES / 4);
}

static void test_heap_grows_and_shrinks_back(void **state) {
    (void)state;
    size_t initial_bytes = committed_bytes();
    assert_int_equal(initial_bytes, flag_value("InitialHeapSize"));
    struct handle pairs = new_pairs(250000);
    assert_true(committed_bytes() > 3 * initial_bytes);
    handle_set(pairs, NULL);
    for (int i = 0; i < 4; i++)
        heap_collect(self, "Test");
    assert_in_range(committed_bytes(), initial_bytes, initial_bytes * 11 / 10);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_object_is_promoted_after_its_threshold),
        cmocka_unit_test(test_crowded_survivors_are_promoted_early),
        cmocka_unit_test(test_large_object_starts_old),
        cmocka_unit_test(test_object_starts_in_eden_if_it_fits),
        cmocka_unit_test(test_collection_usage_follows_the_pauses_that_collect_a_space),
        cmocka_unit_test(test_collection_usage_outlasts_a_concurrent_cycle),
        cmocka_unit_test(test_failed_promotion_loses_nothing),
        cmocka_unit_test(test_wide_graph_is_copied_exactly_once),
        cmocka_unit_test(test_compaction_keeps_order_and_leaves_no_holes),
        cmocka_unit_test(test_full_collection_leaves_old_objects_in_place),
        cmocka_unit_test(test_live_objects_can_fill_both_generations),
        cmocka_unit_test(test_heap_grows_and_shrinks_back),
    };
    return claims_run(tests, COUNT_OF(tests), count, arguments);
}
