/* jdk.internal.perf.Perf. The library's counters get memory of their own, which no other process can attach to. */
#include "vm/base/clock.h"
#include "vm/base/memory.h"
#include "vm/heap/access.h"
#include "vm/natives/binding.h"
#include "vm/natives/instances.h"
#include "vm/runtime/exceptions.h"

/* A counter lasts as long as the VM. `initial` may be in the heap. */
static union value counter_new(struct thread *self, const void *initial, size_t initial_bytes, int32_t size_bytes) {
    void *counter = memory_new((size_t)size_bytes + 1);
    memcpy(counter, initial, initial_bytes);
    return value_object(direct_buffer_new(self, counter, size_bytes));
}

/* (name, variability, units, value) */
BUILTIN(create_long) {
    if (arguments[1].ref != 0)
        return counter_new(self, &arguments[4].j, sizeof(int64_t), sizeof(int64_t));
    throw_plain(self, EXC_NULL_POINTER);
    return VALUE_VOID;
}

/* (name, variability, units, value, maxLength) */
BUILTIN(create_byte_array) {
    struct object *value = ref_decode(arguments[4].ref);
    int32_t size_bytes = arguments[5].i;
    if (arguments[1].ref == 0 || value == NULL || size_bytes < 0) {
        throw_plain(self, size_bytes < 0 ? EXC_ILLEGAL_ARGUMENT : EXC_NULL_POINTER);
        return VALUE_VOID;
    }
    size_t initial_bytes = array_length(value) < (uint32_t)size_bytes ? array_length(value) : (size_t)size_bytes;
    return counter_new(self, array_elements(layout_of(layout_table, value), value), initial_bytes, size_bytes);
}

BUILTIN(no_shared_counters) {
    throw_new(self, EXC_ILLEGAL_ARGUMENT, "midden shares no performance counters");
    return VALUE_VOID;
}

BUILTIN(high_resolution_counter) {
    return value_long((int64_t)clock_uptime_ns());
}

BUILTIN(high_resolution_frequency) {
    return value_long(NS_PER_S);
}
