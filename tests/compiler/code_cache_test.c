/* Reserving the code cache when the process is short of addresses. */
#include "vm/code/cache.h"

#include <errno.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cmocka.h>

static const size_t CACHE_BYTES = 256 << 20, SLACK_BYTES = 1 << 20;

static size_t mapped_bytes(void) {
    char line[128];
    FILE *statistics = fopen("/proc/self/statm", "r");
    assert_non_null(statistics);
    assert_non_null(fgets(line, sizeof line, statistics));
    fclose(statistics);
    return strtoul(line, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

static int reserve_with_room(size_t room_bytes) {
    struct rlimit old;
    assert_int_equal(getrlimit(RLIMIT_AS, &old), 0);
    assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){mapped_bytes() + room_bytes, old.rlim_max}), 0);
    int error = code_cache_reserve(CACHE_BYTES);
    assert_int_equal(setrlimit(RLIMIT_AS, &old), 0);
    return error;
}

/* It needs two views of the code, and then a table of owners. */
static void test_a_refused_reservation_leaves_nothing_mapped(void **state) {
    (void)state;
    size_t before_bytes = mapped_bytes();
    for (size_t views = 0; views <= 2; views++) {
        assert_int_equal(reserve_with_room(views * CACHE_BYTES + SLACK_BYTES), ENOMEM);
        assert_in_range(mapped_bytes(), 0, before_bytes + SLACK_BYTES);
    }
    assert_int_equal(reserve_with_room(3 * CACHE_BYTES), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_a_refused_reservation_leaves_nothing_mapped)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
