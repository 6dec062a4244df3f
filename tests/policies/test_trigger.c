#include "support.h"

static bool starts(const char *name, struct trigger_input input) {
    input.capacity_bytes = 1000;
    return choose(&trigger_policies, name)->should_start(&input);
}

static void test_adaptive_starts_the_first_cycle_at_half(void **state) {
    (void)state;
    assert_false(starts("adaptive", (struct trigger_input){499}));
    assert_true(starts("adaptive", (struct trigger_input){500}));
}

static void test_adaptive_starts_earlier_when_the_space_fills_faster(void **state) {
    (void)state;
    assert_false(starts("adaptive", (struct trigger_input){600, .fill_bytes_per_ns = 1, .cycle_ns = 100}));
    assert_true(starts("adaptive", (struct trigger_input){600, .fill_bytes_per_ns = 2, .cycle_ns = 100}));
    assert_true(starts("adaptive", (struct trigger_input){600, .step_bytes = 400, .cycle_ns = 100}));
}

static void test_adaptive_starts_in_a_nearly_full_space_that_is_not_filling(void **state) {
    (void)state;
    assert_true(starts("adaptive", (struct trigger_input){950, .cycle_ns = 100}));
}

static void test_adaptive_waits_while_nothing_can_have_died(void **state) {
    (void)state;
    assert_false(starts("adaptive", (struct trigger_input){600, .step_bytes = 600, .is_all_new = true}));
    assert_true(starts("adaptive", (struct trigger_input){950, .is_all_new = true}));
}

static void test_occupancy_starts_at_its_flag(void **state) {
    (void)state;
    set_flag(trigger_flags, "CMSInitiatingOccupancyFraction", 70);
    assert_false(starts("occupancy", (struct trigger_input){699, .fill_bytes_per_ns = 100, .cycle_ns = 100}));
    assert_true(starts("occupancy", (struct trigger_input){700}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_adaptive_starts_the_first_cycle_at_half),
        cmocka_unit_test(test_adaptive_starts_earlier_when_the_space_fills_faster),
        cmocka_unit_test(test_adaptive_starts_in_a_nearly_full_space_that_is_not_filling),
        cmocka_unit_test(test_adaptive_waits_while_nothing_can_have_died),
        cmocka_unit_test(test_occupancy_starts_at_its_flag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
