/* What g1 promises beyond the contract. */
#include "tests/contract/claims.h"

#include "vm/heap/pause.h"
#include "vm/instruments/history.h"

#include <sched.h>
#include <string.h>
#include <sys/param.h>

enum { REGION_BYTES = 128 * 1024, EDEN = 0, SURVIVOR = 1, OLD = 2 };

static struct space_usage space(size_t index) {
    struct space_usage usage[SPACES_MAX];
    heap_collector()->spaces(usage);
    return usage[index];
}

static size_t pauses_named(const char *name, uint64_t first_id) {
    size_t count = 0;
    struct pause_record record;
    for (uint64_t id = first_id, end = pause_started_count(); id < end; id = record.id + 1) {
        history_await_pause(self, id, &record);
        count += strcmp(record.report.name, name) == 0;
    }
    return count;
}

static void collect_until(const char *counter, uint64_t wanted) {
    for (; counter_value(counter) < wanted; sched_yield())
        fake_collect_ordinary(self);
}

static struct object *new_bytes(size_t size_bytes) {
    return fake_new(self, SHAPE_BYTES, size_bytes - ARRAY_WIDE_BASE_OFFSET);
}

static void test_young_size_is_fixed(void **state) {
    (void)state;
    size_t most_bytes = 0;
    for (int i = 0; i < 20000; i++) {
        new_bytes(1024);
        most_bytes = MAX(most_bytes, space(EDEN).committed_bytes + space(SURVIVOR).committed_bytes);
    }
    assert_int_equal(most_bytes, 3 * MEGABYTE);
    assert_int_equal(pause_started_count(), 20000 * 1024 / (3 * MEGABYTE));
}

/* Before its first pause the model expects everything to survive, at 1.5 ns a byte. */
static void test_pause_goal_bounds_the_young_size(void **state) {
    (void)state;
    size_t allocated_bytes = 0;
    for (; pause_started_count() == 0; allocated_bytes += 1024)
        new_bytes(1024);
    assert_in_range(allocated_bytes, 2500000, 5000000 / 1.5);
    assert_int_equal(counter_value("pauses_within_goal") + counter_value("pauses_over_goal"), 1);
}

static void test_store_without_its_barrier_breaks_a_rule(void **state) {
    (void)state;
    struct handle old = hold(self, fake_new_valued(self, SHAPE_PAIR, 1));
    fake_collect_fully(self);
    struct object *young = fake_new_valued(self, SHAPE_PAIR, 2);
    narrow_ref *slot = object_slot(handle_get(old), LEFT);
    *slot = ref_encode(young);
    assert_non_null(heap_collector()->check_edge(handle_get(old), slot));
    field_store_ref(&self->mutator, handle_get(old), LEFT, young);
    assert_null(heap_collector()->check_edge(handle_get(old), slot));
}

static void test_remark_clears_references_and_unloads_classes(void **state) {
    (void)state;
    struct handle holder = hold(self, fake_new_valued(self, SHAPE_PAIR, 1));
    narrow_ref *holder_slot = fake_load_guest(handle_get(holder));
    struct handle guest = hold(self, fake_new_valued(self, SHAPE_GUEST, 2));
    struct handle weak = hold(self, fake_new_reference(self, SHAPE_WEAK, guest));
    handle_set(holder, NULL);
    fake_collect_fully(self);
    uint64_t first_id = pause_started_count();
    collect_until("cycles", 1);
    assert_int_not_equal(*holder_slot, 0);
    assert_non_null(peek_referent(handle_get(weak)));

    handle_set(guest, NULL);
    collect_until("cycles", counter_value("cycles") + 2); /* One may have taken its snapshot already. */
    assert_int_equal(*holder_slot, 0);
    assert_null(peek_referent(handle_get(weak)));
    assert_int_equal(pauses_named("Full", first_id), 0);
}

static void test_half_a_region_is_humongous(void **state) {
    (void)state;
    new_bytes(REGION_BYTES / 2 - OBJECT_ALIGN_BYTES);
    assert_int_equal(counter_value("humongous_objects"), 0);
    struct handle array = hold(self, new_bytes(REGION_BYTES / 2));
    assert_int_equal(counter_value("humongous_objects"), 1);
    struct object *before = handle_get(array);
    assert_int_equal((uintptr_t)before % REGION_BYTES, 0);
    fake_collect_ordinary(self);
    assert_ptr_equal(handle_get(array), before);
}

static void test_humongous_array_dies_young_unless_an_old_object_has_it(void **state) {
    (void)state;
    struct handle pair = hold(self, fake_new_valued(self, SHAPE_PAIR, 1));
    fake_collect_fully(self);
    struct object *array = new_bytes(MEGABYTE);
    field_store_ref(&self->mutator, handle_get(pair), LEFT, array);
    new_bytes(MEGABYTE);
    for (int i = 0; i < 3; i++) {
        fake_collect_ordinary(self);
        assert_int_equal(space(OLD).used_bytes, PAIR_BYTES + MEGABYTE);
    }
    field_store_ref(&self->mutator, handle_get(pair), LEFT, NULL);
    fake_collect_ordinary(self);
    assert_int_equal(space(OLD).used_bytes, PAIR_BYTES);
    assert_int_equal(counter_value("eager_reclaims"), 2);
    assert_int_equal(counter_value("cycles"), 0);
}

static void test_full_collection_closes_gaps_between_humongous_objects(void **state) {
    (void)state;
    enum { COUNT = 22 };
    struct handle arrays[COUNT];
    for (int i = 0; i < COUNT; i++) {
        arrays[i] = hold(self, new_bytes(MEGABYTE));
        memset((char *)handle_get(arrays[i]) + ARRAY_WIDE_BASE_OFFSET, i, MEGABYTE - ARRAY_WIDE_BASE_OFFSET);
    }
    for (int i = 0; i < COUNT; i += 2)
        handle_set(arrays[i], NULL);
    new_bytes(12 * MEGABYTE);
    for (int i = 1; i < COUNT; i += 2) {
        const char *bytes = (const char *)handle_get(arrays[i]);
        assert_int_equal(bytes[ARRAY_WIDE_BASE_OFFSET], i);
        assert_int_equal(bytes[MEGABYTE - 1], i);
    }
}

/* The first half of the pairs stays whole, and three in four of the others die. */
static void test_mixed_collections_evacuate_only_the_regions_with_garbage(void **state) {
    (void)state;
    enum { COUNT = 200000 };
    struct handle pairs = new_pairs(COUNT);
    fake_collect_fully(self);
    for (uint32_t i = COUNT / 2; i < COUNT; i++)
        if (i % 4 != 0)
            array_store_ref(&self->mutator, handle_get(pairs), i, NULL);
    uint64_t first_id = pause_started_count(), before_bytes = space(OLD).used_bytes;
    uint64_t copied_bytes = host.work->copied_bytes, garbage_bytes = COUNT / 2 / 4 * 3 * PAIR_BYTES;
    collect_until("mixed_collections", 1);
    assert_in_range(before_bytes - space(OLD).used_bytes, garbage_bytes * 3 / 4, garbage_bytes);
    assert_in_range(host.work->copied_bytes - copied_bytes, garbage_bytes / 4, garbage_bytes * 2 / 3);
    assert_int_equal(pauses_named("Full", first_id), 0);
    for (uint32_t i = 0; i < COUNT; i += 4)
        assert_int_equal(*value_of(ref_decode(array_slots(handle_get(pairs))[i])), i);
}

static void test_remark_frees_regions_that_are_all_garbage(void **state) {
    (void)state;
    struct handle pairs = new_pairs(200000);
    fake_collect_fully(self);
    handle_set(pairs, NULL);
    uint64_t cycles = counter_value("cycles"), copied_bytes = host.work->copied_bytes;
    collect_until("cycles", cycles + 1);
    assert_int_equal(space(OLD).used_bytes, 0);
    assert_int_equal(host.work->copied_bytes, copied_bytes);
}

static void test_failed_evacuation_loses_nothing(void **state) {
    (void)state;
    for (int i = 0; i < 20; i++) /* The model learns that nothing survives, and so keeps no reserve. */
        fake_churn(self, HEAP_BYTES / 2);
    struct handle pairs = new_pairs(600000);
    fake_collect_ordinary(self);
    assert_true(counter_value("evacuation_failures") > 0);
    assert_pairs_intact(pairs);
    fake_churn(self, HEAP_BYTES);
    assert_pairs_intact(pairs);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_young_size_is_fixed),
        cmocka_unit_test(test_pause_goal_bounds_the_young_size),
        cmocka_unit_test(test_store_without_its_barrier_breaks_a_rule),
        cmocka_unit_test(test_remark_clears_references_and_unloads_classes),
        cmocka_unit_test(test_half_a_region_is_humongous),
        cmocka_unit_test(test_humongous_array_dies_young_unless_an_old_object_has_it),
        cmocka_unit_test(test_full_collection_closes_gaps_between_humongous_objects),
        cmocka_unit_test(test_mixed_collections_evacuate_only_the_regions_with_garbage),
        cmocka_unit_test(test_remark_frees_regions_that_are_all_garbage),
        cmocka_unit_test(test_failed_evacuation_loses_nothing),
    };
    return claims_run(tests, COUNT_OF(tests), count, arguments);
}
