/* Promises about memory: reuse, exhaustion, and telling the truth about where it went. */
#include "tests/contract/scenario.h"

#include "vm/heap/pause.h"
#include "vm/instruments/history.h"

#include <string.h>

size_t fill_heap(struct thread *self, struct handle hoard, uint32_t length) {
    size_t total_bytes = 0;
    for (struct object *array; (array = fake_try_new(self, SHAPE_REFS, length)) != NULL;) {
        array_store_ref(&self->mutator, array, 0, handle_get(hoard));
        handle_set(hoard, array);
        total_bytes += shape_bytes(SHAPE_REFS, length);
    }
    return total_bytes;
}

static void garbage_is_reused(struct thread *self) {
    struct handle witness = hold(self, fake_new_valued(self, SHAPE_LEAF, 1));
    fake_churn(self, 3 * host.max_bytes);
    for (int i = 0; i < 24; i++)
        memset((char *)fake_new(self, SHAPE_BYTES, host.max_bytes / 12) + 16, 0xff, host.max_bytes / 12);
    for (uint32_t i = 0; i < host.max_bytes / 32; i++) {
        fake_new(self, SHAPE_EMPTY, 0);
        fake_new_valued(self, SHAPE_LEAF, UINT32_MAX);
    }
    require_valued(handle_get(witness), 1, "an object in a handle");
}

static void exhaustion_is_survived(struct thread *self) {
    static const uint32_t lengths[] = {50, 1200, 70000, 50};
    struct handle witness = hold(self, fake_new_valued(self, SHAPE_LEAF, 1)), hoard = hold(self, NULL);
    for (size_t i = 0; i < (collector->never_collects ? 1 : COUNT_OF(lengths)); i++) {
        size_t filled_bytes = fill_heap(self, hoard, lengths[i]);
        REQUIRE(
            filled_bytes >= host.max_bytes / 4,
            "a quarter of the heap can be live, also after it was once full, but only %zu bytes of Object[%u] fitted",
            filled_bytes, lengths[i]);
        fill_heap(self, hoard, lengths[i]); /* Failing again must end too. */
        handle_set(hoard, NULL);
    }
    require_valued(handle_get(witness), 1, "an object in a handle");
}

static void absurd_sizes_fail(struct thread *self) {
    struct handle witness = hold(self, fake_new_valued(self, SHAPE_LEAF, 1));
    REQUIRE(fake_try_new(self, SHAPE_INTS, INT32_MAX) == NULL && fake_try_new(self, SHAPE_REFS, 1 << 30) == NULL &&
                fake_try_new(self, SHAPE_BYTES, host.max_bytes - ARRAY_WIDE_BASE_OFFSET) == NULL,
            "an object that cannot fit beside the live ones is refused");
    shake_heap(self);
    require_valued(handle_get(witness), 1, "an object in a handle");
}

static void heap_grows(struct thread *self) {
    struct handle hoard = hold(self, fake_new(self, SHAPE_BYTES, host.max_bytes / 4));
    REQUIRE(fill_heap(self, hoard, 500) > 0, "the heap grows to -Xmx before memory runs out");
    struct heap_usage usage = heap_usage();
    REQUIRE(usage.used_bytes >= host.max_bytes / 4 && usage.max_bytes <= host.max_bytes,
            "`spaces` counts what is live and stays within -Xmx, but has %zu bytes used of %zu", usage.used_bytes,
            usage.max_bytes);
}

static void require_cause(struct thread *self, uint64_t first_id, const char *cause, size_t wanted) {
    size_t count = 0;
    struct pause_record record;
    for (uint64_t id = first_id, end = pause_started_count(); id < end; id = record.id + 1) {
        history_await_pause(self, id, &record);
        count += record.report.cause != NULL && strcmp(record.report.cause, cause) == 0;
    }
    REQUIRE(count == wanted, "a pause has the cause that led to it, but %zu had \"%s\" in place of %zu", count, cause,
            wanted);
}

static void explicit_collection_is_whole(struct thread *self) {
    struct handle hoard = hold(self, fake_new(self, SHAPE_BYTES, host.max_bytes / 8));
    shake_heap(self);
    handle_set(hoard, NULL);
    uint64_t first_id = pause_started_count();
    fake_collect_fully(self);
    REQUIRE(heap_usage().used_bytes < host.max_bytes / 8,
            "System.gc() has freed the garbage when it returns, but `spaces` still has %zu bytes used",
            heap_usage().used_bytes);
    require_cause(self, first_id, "System.gc()", collector->leaks_cycles ? 3 : 1);
    first_id = pause_started_count();
    fake_churn(self, host.max_bytes);
    require_cause(self, first_id, "System.gc()", 0);
}

static void require_honest_spaces(const struct census *census) {
    struct space_usage total = spaces_total_now();
    REQUIRE(total.committed_bytes == census->heap_bytes && total.reserve_bytes == census->bytes[BYTES_RESERVE],
            "`walk` and `spaces` agree, but one has %lu bytes committed and %lu reserved, and the other %zu and %zu",
            census->heap_bytes, census->bytes[BYTES_RESERVE], total.committed_bytes, total.reserve_bytes);
    REQUIRE(total.used_bytes >= census->bytes[BYTES_LIVE] && total.used_bytes <= total.committed_bytes,
            "`spaces` counts the live bytes as used, but has %zu used for %lu live and %zu committed", total.used_bytes,
            census->bytes[BYTES_LIVE], total.committed_bytes);
}

static void census_is_exact(struct thread *self) {
    static struct census census, again;
    size_t live_bytes = 0, dead_bytes = 0;
    for (uint32_t length = 0; length < 60000; length += 1 + length / 8) {
        hold(self, fake_new(self, SHAPE_BYTES, length));
        live_bytes += shape_bytes(SHAPE_BYTES, length);
        fake_new(self, SHAPE_INTS, length / 16);
        dead_bytes += shape_bytes(SHAPE_INTS, length / 16);
    }
    for (int round = 0; round < 4; round++) {
        uint64_t pauses = pause_started_count();
        fake_census(self, &census);
        REQUIRE(census.bytes[BYTES_LIVE] == live_bytes, "the census finds %zu live bytes, but has %lu", live_bytes,
                census.bytes[BYTES_LIVE]);
        REQUIRE(round > 0 || pause_started_count() > 0 || census.bytes[BYTES_DEAD] == dead_bytes,
                "garbage that no collection has seen is reported as objects, but the census has %lu of its %zu bytes",
                census.bytes[BYTES_DEAD], dead_bytes);
        require_honest_spaces(&census);
        fake_census(self, &again);
        REQUIRE(pause_started_count() != pauses || again.bytes[BYTES_DEAD] == census.bytes[BYTES_DEAD],
                "`walk` changes nothing, but a second census differs from the first");
        (round == 1 ? fake_collect_fully : fake_collect_ordinary)(self);
        fake_churn(self, round * 50000);
    }
}

static void allocation_is_counted(struct thread *self) {
    size_t total_bytes = 0;
    for (uint32_t i = 0; total_bytes < host.max_bytes / (collector->never_collects ? 2 : 1); i++) {
        uint32_t length = i % 1000 == 0 ? 50000 : i % 300;
        fake_new(self, SHAPE_BYTES, length);
        total_bytes += shape_bytes(SHAPE_BYTES, length);
        REQUIRE(host.use_buffers || self->mutator.top == self->mutator.limit,
                "under -XX:-UseTLAB a mutator has no bump region");
    }
    REQUIRE(host.use_buffers || self->mutator.cell_bytes == 0, "under -XX:-UseTLAB a mutator has no cells");
    REQUIRE(heap_thread_allocated_bytes(self) == total_bytes,
            "a collector changes a mutator's region only when the VM calls it, and leaves its totals alone; but %zu "
            "allocated bytes were counted as %lu",
            total_bytes, heap_thread_allocated_bytes(self));
}

const struct scenario memory_scenarios[] = {
    {"reuse", "garbage of every size is reused, and new memory is zero", garbage_is_reused,
     NEEDS_RECLAIMING | WITHOUT_VERIFYING},
    {"exhaustion", "memory can run out again and again", exhaustion_is_survived},
    {"absurd", "an absurd size fails and harms nothing", absurd_sizes_fail},
    {"growth", "the heap grows from -Xms to -Xmx", heap_grows, SMALL_START},
    {"explicit", "System.gc() finishes, and its cause does not stick", explicit_collection_is_whole, NEEDS_RECLAIMING},
    {"census", "every byte is reported as what it is", census_is_exact},
    {"counts", "allocated bytes are counted exactly", allocation_is_counted},
    {"no-buffers", "-XX:-UseTLAB leaves the mutator empty", allocation_is_counted, WITHOUT_BUFFERS},
    {NULL},
};
