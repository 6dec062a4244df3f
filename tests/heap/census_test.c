/* The census of heaps that are laid out by hand. */
#include "tests/heap/scripted.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static struct census census;

static void test_each_byte_is_in_its_class(void **state) {
    (void)state;
    hold(self, fake_new(self, SHAPE_BYTES, 1000)); /* 1016 bytes */
    scripted_skip(EXTENT_PADDING, 8);
    fake_new(self, SHAPE_INTS, 10); /* 56 */
    scripted_skip(EXTENT_RESERVE, 4096);
    filler_write(fake_new(self, SHAPE_WIDE, 0), 600);
    fake_new(self, SHAPE_PAIR, 0); /* 24 */
    fake_census(self, &census);

    assert_int_equal(census.heap_bytes, SCRIPTED_HEAP_BYTES);
    assert_int_equal(census.bytes[BYTES_LIVE], 1016);
    assert_int_equal(census.bytes[BYTES_DEAD], 56 + 24);
    assert_int_equal(census.bytes[BYTES_PADDING], 8);
    assert_int_equal(census.bytes[BYTES_RESERVE], 4096);
    assert_int_equal(census.bytes[BYTES_FREE], SCRIPTED_HEAP_BYTES - 1016 - 80 - 8 - 4096);
}

static void test_adjacent_free_pieces_are_one_hole(void **state) {
    (void)state;
    scripted_skip(EXTENT_FREE, 40);
    filler_write(fake_new(self, SHAPE_PAIR, 0), 24);
    fake_new(self, SHAPE_EMPTY, 0);
    scripted_skip(EXTENT_FREE, 56);
    scripted_skip(EXTENT_PADDING, 8);
    scripted_skip(EXTENT_FREE, 120);
    scripted_skip(EXTENT_RESERVE, SCRIPTED_HEAP_BYTES - 256);
    fake_census(self, &census);

    const uint64_t holes[HOLE_SIZES] = {[5] = 56, [6] = 64 + 120};
    assert_memory_equal(census.holes, holes, sizeof holes);
    assert_int_equal(census.largest_free_bytes, 120);
}

static void test_unused_bump_region_is_free(void **state) {
    (void)state;
    char *region = (char *)fake_new(self, SHAPE_BYTES, 1024 - 16);
    memset(region, 0, 1024);
    self->account.counted_top = self->mutator.top = region;
    self->mutator.limit = region + 1024;
    hold(self, fake_new(self, SHAPE_PAIR, 0));
    fake_census(self, &census);
    self->account.counted_top = self->mutator.top = self->mutator.limit = NULL;

    assert_int_equal(census.bytes[BYTES_LIVE], 24);
    assert_int_equal(census.largest_free_bytes, SCRIPTED_HEAP_BYTES - 24);
}

static void test_soft_and_final_referents_are_live_but_weak_ones_are_not(void **state) {
    (void)state;
    static const enum shape shapes[] = {SHAPE_SOFT, SHAPE_FINAL, SHAPE_WEAK, SHAPE_PHANTOM};
    struct handle referent = hold(self, NULL);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        handle_set(referent, fake_new(self, SHAPE_BYTES, (1024 << i) - 16));
        hold(self, fake_new_reference(self, shapes[i], referent));
    }
    handle_set(referent, NULL);
    narrow_ref *weak_root = root_new(ROOT_WEAK, fake_new(self, SHAPE_LEAF, 0));
    fake_census(self, &census);
    root_free(weak_root);

    assert_int_equal(census.bytes[BYTES_LIVE], 4 * shape_bytes(SHAPE_WEAK, 0) + 1024 + 2048);
    assert_int_equal(census.bytes[BYTES_DEAD], 4096 + 8192 + 16);
}

static void test_class_holder_is_live_only_with_an_instance(void **state) {
    (void)state;
    narrow_ref *holder = fake_load_guest(fake_new(self, SHAPE_WIDE, 0));
    struct handle guest = hold(self, fake_new(self, SHAPE_GUEST, 0));
    fake_census(self, &census);
    assert_int_equal(census.bytes[BYTES_LIVE], 600 + 24);

    handle_set(guest, NULL);
    fake_census(self, &census);
    root_free(holder);
    assert_int_equal(census.bytes[BYTES_DEAD], 600 + 24);
}

static void test_map_splits_an_object_between_cells(void **state) {
    (void)state;
    size_t cell_bytes = SCRIPTED_HEAP_BYTES / MAP_CELLS;
    scripted_skip(EXTENT_RESERVE, cell_bytes - 104);
    hold(self, fake_new(self, SHAPE_BYTES, cell_bytes + 1000 - 16));
    fake_census(self, &census);

    assert_int_equal(census.cell_bytes, cell_bytes);
    assert_int_equal(census.map[BYTES_RESERVE][0], cell_bytes - 104);
    assert_memory_equal(census.map[BYTES_LIVE], ((uint64_t[]){104, cell_bytes, 896, 0}), 4 * sizeof(uint64_t));
    assert_int_equal(census.map[BYTES_FREE][2], cell_bytes - 896);
    assert_int_equal(census.map[BYTES_FREE][MAP_CELLS - 1], cell_bytes);
}

static void test_leak_is_reported_once_with_the_largest_class_first(void **state) {
    (void)state;
    for (int i = 0; i < 30; i++)
        fake_new(self, i % 10 == 0 ? SHAPE_WIDE : SHAPE_PAIR, 0);
    script.is_full = true;
    FILE *capture = tmpfile();
    int saved = dup(STDERR_FILENO);
    dup2(fileno(capture), STDERR_FILENO);
    const struct object *first = fake_try_new(self, SHAPE_LEAF, 0), *second = fake_try_new(self, SHAPE_LEAF, 0);
    dup2(saved, STDERR_FILENO);
    char text[1000] = "";
    rewind(capture);
    assert_true(fread(text, 1, sizeof text - 1, capture) > 0);
    fclose(capture);

    assert_true(first == NULL && second == NULL);
    assert_string_equal(text,
                        "midden: out of memory with 2448 bytes (0% of the heap) held by unreachable cycles, which "
                        "scripted does not reclaim:\n"
                        "          1800 bytes in 3 of Wide\n"
                        "           648 bytes in 27 of Pair\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(test_each_byte_is_in_its_class),
        TEST(test_adjacent_free_pieces_are_one_hole),
        TEST(test_unused_bump_region_is_free),
        TEST(test_soft_and_final_referents_are_live_but_weak_ones_are_not),
        TEST(test_class_holder_is_live_only_with_an_instance),
        TEST(test_map_splits_an_object_between_cells),
        TEST(test_leak_is_reported_once_with_the_largest_class_first),
    };
    return cmocka_run_group_tests(tests, scripted_start, NULL);
}
