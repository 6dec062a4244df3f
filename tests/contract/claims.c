#include "tests/contract/claims.h"

#include "vm/base/flags.h"
#include "vm/heap/options.h"
#include "vm/instruments/options.h"

#include <string.h>

struct thread *self;

uint64_t counter_value(const char *name) {
    const struct counter *counter = heap_collector()->counters;
    while (strcmp(counter->name, name) != 0)
        counter++;
    return *counter->value;
}

struct handle new_pairs(uint32_t count) {
    struct handle array = hold(self, fake_new(self, SHAPE_REFS, count));
    for (uint32_t i = 0; i < count; i++) {
        struct object *pair = fake_new_valued(self, SHAPE_PAIR, i);
        array_store_ref(&self->mutator, handle_get(array), i, pair);
    }
    return array;
}

void assert_pairs_intact(struct handle array) {
    for (uint32_t i = 0; i < array_length(handle_get(array)); i++)
        assert_int_equal(*value_of(array_load_ref(&self->mutator, handle_get(array), i)), i);
}

int claims_run(const struct CMUnitTest *tests, size_t test_count, int count, char **arguments) {
    REQUIRE(count >= 3, "give a module and a test");
    flags_register(heap_flags);
    flags_register(instrument_flags);
    heap_load_collector(arguments[1], "");
    heap_options.initial_bytes = heap_options.max_bytes = HEAP_BYTES;
    heap_options.verify = true;
    for (int i = 3; i < count; i++)
        REQUIRE(flags_apply(arguments[i]), "no flag %s", arguments[i]);
    self = fake_start();
    for (size_t i = 0; i < test_count; i++) {
        const struct CMUnitTest chosen[] = {tests[i]};
        if (strcmp(tests[i].name, arguments[2]) == 0)
            return cmocka_run_group_tests(chosen, NULL, NULL);
    }
    broken("no test %s", arguments[2]);
}
