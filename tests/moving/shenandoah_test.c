/* What shenandoah promises beyond the contract. */
#include "tests/contract/claims.h"

#include "vm/heap/pause.h"
#include "vm/instruments/history.h"

#include <sched.h>
#include <string.h>
#include <time.h>

enum { PAIRS = 20000 };

static size_t pauses_named(const char *name) {
    size_t count = 0;
    struct pause_record record;
    for (uint64_t id = 0, end = pause_started_count(); id < end; id = record.id + 1) {
        history_await_pause(self, id, &record);
        count += strcmp(record.report.name, name) == 0;
    }
    return count;
}

/* Each pair lies among garbage. */
static struct handle new_scattered_pairs(void) {
    struct handle array = hold(self, fake_new(self, SHAPE_REFS, PAIRS));
    for (uint32_t i = 0; i < PAIRS; i++) {
        fake_new(self, SHAPE_BYTES, 200);
        struct object *pair = fake_new_valued(self, SHAPE_PAIR, i);
        array_store_ref(&self->mutator, handle_get(array), i, pair);
    }
    return array;
}

/* The first may have taken its snapshot already, and the last has only been marked. */
static void await_a_whole_cycle(void) {
    for (uint64_t wanted = counter_value("cycles") + 3; counter_value("cycles") < wanted;)
        fake_new(self, SHAPE_BYTES, 1000);
}

static void assert_no_long_pause(void) {
    assert_int_equal(counter_value("degenerated_cycles") + counter_value("full_collections"), 0);
}

static void test_objects_move_between_pauses(void **state) {
    (void)state;
    struct handle array = new_scattered_pairs();
    struct handle first = hold(self, array_load_ref(&self->mutator, handle_get(array), 0));
    await_a_whole_cycle();
    assert_ptr_equal(handle_get(first), array_load_ref(&self->mutator, handle_get(array), 0));
    assert_true(__atomic_load_n(&host.work->copied_bytes, __ATOMIC_RELAXED) >= (uint64_t)PAIRS * PAIR_BYTES);
    assert_pairs_intact(array);
    assert_no_long_pause();
}

static void test_a_cycle_clears_references_and_unloads_classes(void **state) {
    (void)state;
    struct handle holder = hold(self, fake_new_valued(self, SHAPE_PAIR, 1));
    narrow_ref *holder_slot = fake_load_guest(handle_get(holder));
    struct handle guest = hold(self, fake_new_valued(self, SHAPE_GUEST, 2));
    struct handle weak = hold(self, fake_new_reference(self, SHAPE_WEAK, guest));
    handle_set(holder, NULL);
    await_a_whole_cycle();
    assert_non_null(root_load(holder_slot));
    assert_ptr_equal(peek_referent(handle_get(weak)), handle_get(guest));

    handle_set(guest, NULL);
    await_a_whole_cycle();
    assert_null(root_load(holder_slot));
    assert_null(peek_referent(handle_get(weak)));
    assert_int_equal(times_enqueued(handle_get(weak)), 1);
    assert_no_long_pause();
}

static _Atomic enum { NOT_UNLOADED, UNLOADED_IN_PAUSE, UNLOADED_OUTSIDE } unloading;

static void note_unloading(void) {
    unloading = __atomic_load_n(&world_is_stopping, __ATOMIC_RELAXED) ? UNLOADED_IN_PAUSE : UNLOADED_OUTSIDE;
}

static void test_a_requested_cycle_unloads_classes_outside_its_pauses(void **state) {
    (void)state;
    static struct root_provider provider = {.unload = note_unloading};
    root_provider_register(&provider);
    assert_true(heap_request_cycle());
    thread_enter_safe(self);
    while (unloading == NOT_UNLOADED)
        sched_yield();
    thread_leave_safe(self);
    assert_int_equal(unloading, UNLOADED_OUTSIDE);
    assert_no_long_pause();
}

static void test_a_critical_region_delays_no_cycle(void **state) {
    (void)state;
    struct handle pinned = hold(self, fake_new(self, SHAPE_BYTES, 100));
    heap_enter_critical(self, pinned);
    const struct object *address = handle_get(pinned);
    await_a_whole_cycle();
    assert_ptr_equal(handle_get(pinned), address);
    heap_leave_critical(self, handle_get(pinned));
    /* It is watched all along, since its second move may bring it back. */
    for (uint64_t last = counter_value("cycles") + 3; handle_get(pinned) == address && counter_value("cycles") < last;)
        fake_new(self, SHAPE_BYTES, 1000);
    assert_ptr_not_equal(handle_get(pinned), address);
}

/* The cycle starts only when the heap is full. */
static void test_a_late_cycle_paces_the_mutator(void **state) {
    (void)state;
    await_a_whole_cycle();
    assert_true(counter_value("paced_allocations") > 0);
    assert_no_long_pause();
}

static void test_a_late_cycle_degenerates_without_pacing(void **state) {
    (void)state;
    struct handle array = new_scattered_pairs();
    while (counter_value("degenerated_cycles") == 0)
        fake_new(self, SHAPE_BYTES, 1000);
    assert_int_equal(counter_value("paced_allocations") + counter_value("full_collections"), 0);
    assert_pairs_intact(array);
}

/* This thread stops polling once the evacuation has begun, so the cycle cannot get past its handshake and free
 * anything. It allocates only after that, or the copies might get the last region. */
static void test_the_reserve_is_released_once_the_copies_are_made(void **state) {
    (void)state;
    enum { PIECE_BYTES = 32 * 1024, REGION_BYTES = 128 * 1024, PATIENCE_S = 60 };
    new_scattered_pairs();
    const char *last_region = host.heap_base + host.max_bytes - REGION_BYTES, *piece = NULL;
    for (time_t end = time(NULL) + PATIENCE_S; piece < last_region && time(NULL) < end;) {
        if (__atomic_load_n(&heap_barriers.healing, __ATOMIC_RELAXED)) {
            bool is_at_handshake = __atomic_load_n(&self->poll_limit, __ATOMIC_RELAXED) == NULL;
            if (is_at_handshake && (piece = (char *)collector->allocate(&self->mutator, PIECE_BYTES)) != NULL)
                filler_write((void *)piece, PIECE_BYTES);
        } else {
            /* If the heap filled first, the copies would go into the last region, and stay. */
            if (heap_usage().used_bytes > host.max_bytes / 2)
                nanosleep(&(struct timespec){.tv_nsec = 200 * 1000}, NULL);
            fake_new(self, SHAPE_BYTES, 1000);
        }
    }
    assert_true(piece >= last_region);
}

static void test_failed_evacuation_loses_nothing(void **state) {
    (void)state;
    struct handle array = new_scattered_pairs();
    await_a_whole_cycle();
    assert_true(pauses_named("Degenerated GC (Update Refs)") > 0);
    assert_pairs_intact(array);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_objects_move_between_pauses),
        cmocka_unit_test(test_a_cycle_clears_references_and_unloads_classes),
        cmocka_unit_test(test_a_requested_cycle_unloads_classes_outside_its_pauses),
        cmocka_unit_test(test_a_critical_region_delays_no_cycle),
        cmocka_unit_test(test_a_late_cycle_paces_the_mutator),
        cmocka_unit_test(test_a_late_cycle_degenerates_without_pacing),
        cmocka_unit_test(test_the_reserve_is_released_once_the_copies_are_made),
        cmocka_unit_test(test_failed_evacuation_loses_nothing),
    };
    return claims_run(tests, COUNT_OF(tests), count, arguments);
}
