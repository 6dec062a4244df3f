/* What the collectors that do not move old objects promise beyond the contract. */
#include "tests/contract/claims.h"

#include "vm/base/flags.h"
#include "vm/heap/pause.h"
#include "vm/instruments/history.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { KILOBYTE = 1024 };

static struct census census;

static struct object *new_block(size_t size_bytes) {
    return fake_new(self, SHAPE_BYTES, (uint32_t)(size_bytes - ARRAY_WIDE_BASE_OFFSET));
}

static void test_large_array_needs_one_hole(void **state) {
    (void)state;
    struct handle list = hold(self, NULL);
    for (struct object *link; (link = fake_try_new(self, SHAPE_REFS, 29)) != NULL; handle_set(list, link))
        array_store_ref(&self->mutator, link, 0, handle_get(list));
    for (struct object *link = handle_get(list), *next; link && (next = array_load_ref(&self->mutator, link, 0));) {
        next = array_load_ref(&self->mutator, next, 0);
        array_store_ref(&self->mutator, link, 0, next);
        link = next;
    }
    fake_collect_fully(self);
    fake_census(self, &census);

    assert_in_range(census.bytes[BYTES_FREE], HEAP_BYTES / 100 * 49, HEAP_BYTES / 100 * 51);
    assert_int_equal(fake_try_new(self, SHAPE_BYTES, MEGABYTE) != NULL, collector->moves_objects);
    assert_non_null(fake_try_new(self, SHAPE_REFS, 29));
}

static void test_policy_chooses_the_hole(void **state) {
    (void)state;
    /* Too small; the first that fits; the best; and the last of its size class, which segregated fit met last. */
    static const size_t hole_bytes[] = {1000, 9000, 2056, 2200};
    struct object *holes[COUNT_OF(hole_bytes)];
    for (size_t i = 0; i < COUNT_OF(hole_bytes); i++) {
        holes[i] = new_block(hole_bytes[i]);
        hold(self, new_block(1024));
    }
    fake_collect_fully(self);

    const char *policy = *(const char **)flags_find("FreeListFit")->value;
    assert_ptr_equal(new_block(2048), holes[strcmp(policy, "first") == 0 ? 1 : strcmp(policy, "best") == 0 ? 2 : 3]);
}

static void test_neighbours_that_die_apart_coalesce(void **state) {
    (void)state;
    enum { COUNT = 23 };
    struct handle blocks[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        blocks[i] = hold(self, new_block(MEGABYTE));
    const struct object *start = handle_get(blocks[4]);
    for (size_t round = 0; round < 3; round++) {
        handle_set(blocks[4 + (2 * round) % 3], NULL);
        fake_collect_fully(self);
    }
    assert_ptr_equal(new_block(3 * MEGABYTE), start);
}

static void test_sweep_is_lazy(void **state) {
    (void)state;
    for (size_t i = 0; i < HEAP_BYTES / 8192; i++) {
        hold(self, new_block(2048));
        new_block(2048);
    }
    uint64_t swept_bytes = host.work->swept_bytes;
    fake_collect_fully(self);
    assert_int_equal(host.work->swept_bytes, swept_bytes);
    assert_in_range(heap_usage().used_bytes, HEAP_BYTES / 4 - 4096, HEAP_BYTES / 4);
    new_block(2048);
    assert_in_range(host.work->swept_bytes - swept_bytes, 4096, HEAP_BYTES / 16);
}

static void test_heap_shrinks_to_its_last_object(void **state) {
    (void)state;
    struct handle block = hold(self, new_block(16 * MEGABYTE));
    assert_true(heap_usage().committed_bytes >= 16 * MEGABYTE);
    handle_set(block, NULL);
    for (int round = 0; round < 5; round++)
        fake_collect_fully(self);
    assert_in_range(heap_usage().committed_bytes, MEGABYTE, 4 * MEGABYTE);
}

static void test_holes_below_a_late_survivor_go_back_to_the_system(void **state) {
    (void)state;
    enum { PAGE = 4096, PAGE_COUNT = 1024 };
    struct handle block = hold(self, new_block(16 * MEGABYTE)), survivor = hold(self, NULL);
    char *start = (char *)handle_get(block);
    memset(start + ARRAY_WIDE_BASE_OFFSET, 1, 16 * MEGABYTE - ARRAY_WIDE_BASE_OFFSET);
    while ((char *)handle_get(survivor) < start)
        survivor = hold(self, new_block(MEGABYTE / 2));
    handle_set(block, NULL);
    for (int round = 0; round < 5; round++)
        fake_collect_fully(self);

    unsigned char is_resident[PAGE_COUNT];
    void *late_part = (void *)(((uintptr_t)start + 11 * MEGABYTE) / PAGE * PAGE);
    assert_int_equal(mincore(late_part, (size_t)PAGE_COUNT * PAGE, is_resident), 0);
    assert_null(memchr(is_resident, 1, PAGE_COUNT));
    assert_in_range(heap_usage().committed_bytes, MEGABYTE, 14 * MEGABYTE);
}

/* Fills the heap with blocks of 8 KB, and lets every other one die. */
static struct handle perforate_with_pages(void) {
    enum { COUNT = HEAP_BYTES / (8 * KILOBYTE) };
    struct handle blocks = hold(self, fake_new(self, SHAPE_REFS, COUNT));
    struct object *block;
    for (size_t i = 0; (block = fake_try_new(self, SHAPE_BYTES, 8 * KILOBYTE - ARRAY_WIDE_BASE_OFFSET)) != NULL; i++)
        array_store_ref(&self->mutator, handle_get(blocks), i, block);
    for (size_t i = 0; i < COUNT; i += 2)
        array_store_ref(&self->mutator, handle_get(blocks), i, NULL);
    fake_collect_fully(self);
    return blocks;
}

static void test_scattered_pages_are_exchanged_for_a_large_object_and_back(void **state) {
    (void)state;
    struct handle blocks = perforate_with_pages();
    const struct object *survivor = array_load_ref(&self->mutator, handle_get(blocks), 1001);
    fake_census(self, &census);
    assert_true(census.largest_free_bytes < MEGABYTE);

    struct handle large = hold(self, new_block(5 * MEGABYTE));
    assert_true((char *)handle_get(large) >= host.heap_base + host.max_bytes);
    assert_int_equal(heap_usage().committed_bytes, HEAP_BYTES);
    assert_ptr_equal(array_load_ref(&self->mutator, handle_get(blocks), 1001), survivor);
    assert_null(fake_try_new(self, SHAPE_BYTES, 8 * MEGABYTE)); /* -Xmx still holds. */

    handle_set(large, NULL);
    struct handle list = hold(self, NULL);
    size_t count = 0;
    for (struct object *link; (link = fake_try_new(self, SHAPE_REFS, 29)) != NULL; handle_set(list, link), count++) {
        assert_true((char *)link < host.heap_base + host.max_bytes);
        array_store_ref(&self->mutator, link, 0, handle_get(list));
    }
    assert_true(count * 128 > (size_t)HEAP_BYTES / 100 * 45);
}

/* The system's own record of the advice for the mapping that holds the address: see smaps in proc(5). */
static bool may_be_huge_page(const char *address) {
    FILE *smaps = fopen("/proc/self/smaps", "r");
    assert_non_null(smaps);
    bool is_inside = false, may_be_huge = false;
    for (char line[1024], *rest; fgets(line, sizeof line, smaps) != NULL;) {
        uintptr_t start = strtoul(line, &rest, 16);
        if (*rest == '-')
            is_inside = start <= (uintptr_t)address && (uintptr_t)address < strtoul(rest + 1, NULL, 16);
        may_be_huge |= is_inside && strstr(line, "VmFlags:") == line && strstr(line, " hg") != NULL;
    }
    fclose(smaps);
    return may_be_huge;
}

static void test_pages_that_are_given_back_are_in_no_huge_page(void **state) {
    (void)state;
    enum { PAGE = 4 * KILOBYTE, HUGE_PAGE = 2 * MEGABYTE };
    fake_collect_fully(self);
    char *block = host.heap_base + host.reserved_bytes - 2 * HUGE_PAGE;
    assert_true(host.commit(block, 2 * HUGE_PAGE));
    if (!may_be_huge_page(block))
        skip(); /* The system has none. */
    host.uncommit(block + PAGE, 2 * PAGE);
    assert_false(may_be_huge_page(block));
    assert_true(may_be_huge_page(block + HUGE_PAGE));
    assert_true(host.commit(block, 2 * PAGE));
    assert_false(may_be_huge_page(block));
    assert_true(host.commit(block + 2 * PAGE, PAGE));
    assert_true(may_be_huge_page(block));
}

/* No hole fits these blocks, so each gets pages at the spare addresses. Every pause frees one. */
static void test_large_objects_that_come_and_go_cause_few_sweeps(void **state) {
    (void)state;
    enum { COUNT = 64, STEPS = 200, BLOCK_BYTES = 40 * KILOBYTE };
    perforate_with_pages();
    struct handle table = hold(self, fake_new(self, SHAPE_REFS, COUNT));
    uint64_t swept_bytes = host.work->swept_bytes;
    for (size_t step = 0; step < STEPS; step++) {
        struct object *block = new_block(BLOCK_BYTES + step % 3 * 4 * KILOBYTE);
        assert_true((char *)block >= host.heap_base + host.max_bytes);
        array_store_ref(&self->mutator, handle_get(table), step * 7 % COUNT, block);
        fake_collect_ordinary(self);
    }
    assert_in_range((host.work->swept_bytes - swept_bytes) / HEAP_BYTES, 0, STEPS / 8);
}

static void test_small_objects_take_small_holes_first(void **state) {
    (void)state;
    const char *large_hole = (char *)new_block(MEGABYTE);
    for (int i = 0; i < 50; i++) {
        hold(self, new_block(1024));
        new_block(1024);
    }
    hold(self, new_block(1024));
    fake_collect_fully(self);
    for (int i = 0; i < 50; i++)
        assert_true((char *)new_block(1000) > large_hole + MEGABYTE);
    assert_ptr_equal(new_block(MEGABYTE), large_hole);
}

/* Objects of every size live for random times in a heap that is half full, so pages go to and fro. The heap is verified
 * around each collection, and each object has its length in its last bytes. */
static void test_random_sizes_keep_their_contents(void **state) {
    (void)state;
    enum { COUNT = 2500, STEPS = 40000 };
    struct handle table = hold(self, fake_new(self, SHAPE_REFS, COUNT));
    uint64_t random = 7;
    size_t past_end_count = 0;
    for (size_t step = 0; step < STEPS; step++) {
        bool is_large = step / 5000 % 2 == 1 && step % 16 == 0;
        size_t index = is_large ? random_next(&random) % 16 : 16 + random_next(&random) % (COUNT - 16);
        uint32_t length = 2 + random_next(&random) % (is_large ? 150000 : 1U << (4 + step % 10));
        const struct object *old = array_load_ref(&self->mutator, handle_get(table), index);
        if (old != NULL)
            assert_int_equal(((const uint32_t *)old)[array_length(old) + 2], array_length(old));
        struct object *array = fake_new(self, SHAPE_INTS, length);
        ((uint32_t *)array)[length + 2] = length;
        array_store_ref(&self->mutator, handle_get(table), index, array);
        past_end_count += (char *)array >= host.heap_base + host.max_bytes;
    }
    assert_true(past_end_count > 0);
}

static void test_size_classes_are_padding(void **state) {
    (void)state;
    for (int i = 0; i < 1000; i++)
        hold(self, fake_new(self, SHAPE_PAIR, 0));
    fake_census(self, &census);
    assert_int_equal(census.bytes[BYTES_PADDING], 1000 * (32 - PAIR_BYTES));
}

static void test_only_cycles_leak(void **state) {
    (void)state;
    struct handle pair = hold(self, NULL);
    for (int i = 0; i < 100000; i++) {
        handle_set(pair, fake_new(self, SHAPE_PAIR, 0));
        struct object *other = fake_new(self, SHAPE_PAIR, 0);
        field_store_ref(&self->mutator, other, LEFT, handle_get(pair));
        if (i % 4 == 0)
            field_store_ref(&self->mutator, handle_get(pair), LEFT, other);
    }
    handle_set(pair, NULL);
    fake_collect_fully(self);
    fake_census(self, &census);
    assert_int_equal(census.bytes[BYTES_DEAD], collector->leaks_cycles ? 25000 * 2 * PAIR_BYTES : 0);
    assert_int_equal(host.work->marked_bytes, 0);
}

static void test_large_count_comes_back_to_zero(void **state) {
    (void)state;
    enum { COUNT = 300000 };
    struct handle array = hold(self, fake_new(self, SHAPE_REFS, COUNT));
    struct handle popular = hold(self, fake_new(self, SHAPE_LEAF, 0));
    struct handle weak = hold(self, fake_new_reference(self, SHAPE_WEAK, popular));
    for (size_t i = 0; i < COUNT; i++)
        array_store_ref(&self->mutator, handle_get(array), i, handle_get(popular));
    handle_set(popular, NULL);
    for (size_t left = COUNT; left > 0; left /= 3) {
        fake_collect_ordinary(self);
        assert_non_null(peek_referent(handle_get(weak)));
        for (size_t i = left / 3; i < left; i++)
            array_store_ref(&self->mutator, handle_get(array), i, NULL);
    }
    fake_collect_ordinary(self);
    assert_null(peek_referent(handle_get(weak)));
}

static void test_work_follows_the_changed_slots(void **state) {
    (void)state;
    struct handle pairs = new_pairs(100000);
    fake_collect_ordinary(self);
    uint64_t increments = counter_value("increments"), slow_paths = self->mutator.barrier_slow_paths;
    struct object *first = array_load_ref(&self->mutator, handle_get(pairs), 0);
    for (size_t i = 1; i < 5000; i++)
        field_store_ref(&self->mutator, first, LEFT, array_load_ref(&self->mutator, handle_get(pairs), i));
    fake_collect_ordinary(self);
    assert_int_equal(self->mutator.barrier_slow_paths - slow_paths, 1);
    assert_int_equal(counter_value("increments") - increments, 2); /* the root, and the slot's last value */
    assert_pairs_intact(pairs);
}

static uint64_t next_pause;

/* Blocks until a pause with this name or cause. No other may be a full collection. */
static void await_pause(const char *text) {
    for (struct pause_record record;;) {
        history_await_pause(self, next_pause, &record);
        next_pause = record.id + 1;
        if (strcmp(record.report.name, text) == 0 || strcmp(record.report.cause, text) == 0)
            return;
        assert_string_not_equal(record.report.name, "Full");
    }
}

static void run_cycles(uint64_t count) {
    for (uint64_t wanted = counter_value("cycles") + count; counter_value("cycles") < wanted;)
        fake_collect_ordinary(self);
}

static void test_cycle_frees_clears_and_unloads_without_moving(void **state) {
    (void)state;
    struct handle garbage = new_pairs(100000), kept = new_pairs(1000);
    struct handle weak = hold(self, fake_new_reference(self, SHAPE_WEAK, garbage));
    const narrow_ref *holder = fake_load_guest(fake_new(self, SHAPE_PAIR, 0));
    struct handle guest = hold(self, fake_new(self, SHAPE_GUEST, 0));
    run_cycles(2);
    const struct object *address = handle_get(kept);
    assert_true(*holder != 0 && peek_referent(handle_get(weak)) != NULL);

    handle_set(garbage, NULL);
    handle_set(guest, NULL);
    run_cycles(2);
    assert_true(*holder == 0 && peek_referent(handle_get(weak)) == NULL);
    assert_in_range(heap_usage().used_bytes, 1000 * PAIR_BYTES, 2000 * PAIR_BYTES);
    assert_ptr_equal(handle_get(kept), address);
    assert_pairs_intact(kept);
}

static void store_blocks(struct handle table, size_t end, size_t step, size_t size_bytes) {
    for (size_t i = 0; i < end; i += step) {
        struct object *block = size_bytes != 0 ? new_block(size_bytes) : NULL;
        array_store_ref(&self->mutator, handle_get(table), i, block);
    }
    fake_collect_ordinary(self);
}

/* The old generation has 9 MB in small holes, and one large hole of 2 MB. Then 5 MB of small objects are promoted. */
static void test_promotion_into_small_holes_leaves_room_for_larger_objects(void **state) {
    (void)state;
    enum { COUNT = 280000 };
    struct handle table = hold(self, fake_new(self, SHAPE_REFS, COUNT));
    store_blocks(table, COUNT, 1, 64);
    store_blocks(table, COUNT, 2, 0);
    for (int half = 0; half < 2; half++) /* Each fits in Eden, so the one cycle starts only when both are old. */
        store_blocks(hold(self, fake_new(self, SHAPE_REFS, 500)), 500, 1, 2048);
    while (__atomic_load_n(&host.work->swept_bytes, __ATOMIC_RELAXED) < COUNT * (64 + sizeof(narrow_ref)) + 1000 * 2048)
        fake_poll(self);
    store_blocks(table, 160000, 2, 64);
    store_blocks(hold(self, fake_new(self, SHAPE_REFS, 100)), 100, 1, 2048);
    assert_int_equal(counter_value("promotion_failures") + counter_value("concurrent_mode_failures"), 0);
}

static void test_soft_cache_is_marked_before_the_remark(void **state) {
    (void)state;
    struct handle pairs = new_pairs(100000), soft = hold(self, fake_new_reference(self, SHAPE_SOFT, pairs));
    handle_set(pairs, NULL);
    run_cycles(2);
    uint64_t remarked_bytes = counter_value("remarked_bytes");
    run_cycles(2);
    assert_int_equal(counter_value("remarked_bytes"), remarked_bytes);
    handle_set(pairs, peek_referent(handle_get(soft)));
    assert_pairs_intact(pairs);
}

static void test_nearly_full_old_generation_is_not_precleaned(void **state) {
    (void)state;
    hold(self, new_block(20 * MEGABYTE));
    struct handle table = hold(self, fake_new(self, SHAPE_REFS, 1));
    run_cycles(2);
    uint64_t precleaned = counter_value("precleaned_cards"), remarked = counter_value("remarked_cards");
    for (uint64_t stores = 0, wanted = counter_value("cycles") + 5; counter_value("cycles") < wanted; stores++) {
        array_store_ref(&self->mutator, handle_get(table), 0, handle_get(table));
        (stores % 500000 == 0 ? fake_collect_ordinary : fake_poll)(self);
    }
    assert_int_equal(counter_value("precleaned_cards"), precleaned);
    assert_true(counter_value("remarked_cards") > remarked);
}

/* Each swap may take a pair from where the marker has yet to look, to where it has been. */
static void test_objects_that_move_between_slots_during_a_cycle_survive(void **state) {
    (void)state;
    enum { COUNT = 200000 };
    struct mutator *mutator = &self->mutator;
    struct handle pairs = new_pairs(COUNT);
    uint64_t random = 1;
    for (uint64_t swaps = 0; counter_value("cycles") < 10 || counter_value("precleaned_cards") == 0; swaps++) {
        size_t here = random_next(&random) % COUNT, there = random_next(&random) % COUNT;
        struct object *pair = array_load_ref(mutator, handle_get(pairs), here);
        array_store_ref(mutator, handle_get(pairs), here, array_load_ref(mutator, handle_get(pairs), there));
        array_store_ref(mutator, handle_get(pairs), there, pair);
        (swaps % 500000 == 0 ? fake_collect_ordinary : fake_poll)(self);
    }
    uint64_t sum = 0;
    for (size_t i = 0; i < COUNT; i++)
        sum += *value_of(array_load_ref(mutator, handle_get(pairs), i));
    assert_int_equal(sum, (uint64_t)COUNT * (COUNT - 1) / 2);
}

static void test_failure_compacts_and_says_why(void **state) {
    (void)state;
    bool in_promotion = *(bool *)flags_find("PromotionFailureALot")->value;
    struct handle pairs = new_pairs(100000), newest = hold(self, NULL);
    while (counter_value(in_promotion ? "promotion_failures" : "concurrent_mode_failures") == 0) {
        next_pause = pause_started_count();
        handle_set(newest, fake_new(self, SHAPE_PAIR, 0));
        fake_collect_ordinary(self);
    }
    await_pause(in_promotion ? "Promotion Failed" : "Concurrent Mode Failure");
    assert_pairs_intact(pairs);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_large_array_needs_one_hole),
        cmocka_unit_test(test_policy_chooses_the_hole),
        cmocka_unit_test(test_neighbours_that_die_apart_coalesce),
        cmocka_unit_test(test_sweep_is_lazy),
        cmocka_unit_test(test_heap_shrinks_to_its_last_object),
        cmocka_unit_test(test_holes_below_a_late_survivor_go_back_to_the_system),
        cmocka_unit_test(test_scattered_pages_are_exchanged_for_a_large_object_and_back),
        cmocka_unit_test(test_pages_that_are_given_back_are_in_no_huge_page),
        cmocka_unit_test(test_large_objects_that_come_and_go_cause_few_sweeps),
        cmocka_unit_test(test_small_objects_take_small_holes_first),
        cmocka_unit_test(test_random_sizes_keep_their_contents),
        cmocka_unit_test(test_promotion_into_small_holes_leaves_room_for_larger_objects),
        cmocka_unit_test(test_size_classes_are_padding),
        cmocka_unit_test(test_only_cycles_leak),
        cmocka_unit_test(test_large_count_comes_back_to_zero),
        cmocka_unit_test(test_work_follows_the_changed_slots),
        cmocka_unit_test(test_cycle_frees_clears_and_unloads_without_moving),
        cmocka_unit_test(test_soft_cache_is_marked_before_the_remark),
        cmocka_unit_test(test_nearly_full_old_generation_is_not_precleaned),
        cmocka_unit_test(test_objects_that_move_between_slots_during_a_cycle_survive),
        cmocka_unit_test(test_failure_compacts_and_says_why),
    };
    return claims_run(tests, COUNT_OF(tests), count, arguments);
}
