/* For tests of what one collector promises beyond the contract. A module starts once in a process, so such a program
 * runs one test at a time: PROGRAM MODULE TEST [FLAG]... */
#ifndef TESTS_CONTRACT_CLAIMS_H
#define TESTS_CONTRACT_CLAIMS_H

#include "tests/contract/fake_vm.h"
#include "vm/thread/safepoint.h" /* before `self` is declared, which its parameters would shadow */

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { HEAP_BYTES = 24 * MEGABYTE, PAIR_BYTES = 24 };

extern struct thread *self;

int claims_run(const struct CMUnitTest *tests, size_t test_count, int count, char **arguments);

uint64_t counter_value(const char *name);
/* An array of pairs, each of which has its index as its value. */
struct handle new_pairs(uint32_t count);
void assert_pairs_intact(struct handle array);

#endif
