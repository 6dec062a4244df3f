/* jdk.internal.perf.Perf. The library's counters get memory of their own; only the VM's are shared (see
 * vm/natives/tools). When a tool such as jstat runs on this VM, it maps another's counters through here. */
#include "vm/base/clock.h"
#include "vm/base/memory.h"
#include "vm/heap/access.h"
#include "vm/natives/binding.h"
#include "vm/natives/instances.h"
#include "vm/natives/tools/counter_folder.h"
#include "vm/runtime/exceptions.h"

#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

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

/* A process of 0 is this one. */
static union value map_counters(struct thread *self, pid_t process) {
    int file = counter_folder_open(process == 0 ? getpid() : process);
    off_t size_bytes = file < 0 ? 0 : MIN(lseek(file, 0, SEEK_END), INT32_MAX);
    /* A private mapping shows the owner's changes, and keeps a store by this process to itself. */
    void *counters =
        file < 0 ? MAP_FAILED : mmap(NULL, (size_t)size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
    if (file >= 0)
        close(file);
    if (counters != MAP_FAILED)
        return value_object(direct_buffer_new(self, counters, (int32_t)size_bytes));
    throw_new(self, EXC_ILLEGAL_ARGUMENT, "process %d shares no counters that this user may read", process);
    return VALUE_VOID;
}

/* (user, process, mode) */
BUILTIN(attach_counters_of_user) {
    return map_counters(self, arguments[2].i);
}

/* (process) */
BUILTIN(attach_counters) {
    return map_counters(self, arguments[1].i);
}

/* (buffer) */
BUILTIN(detach_counters) {
    const struct object *buffer = ref_decode(arguments[1].ref);
    munmap((void *)FIELD_AT(int64_t, buffer, known.buffer_address_offset),
           (size_t)FIELD_AT(int32_t, buffer, known.buffer_capacity_offset));
    return VALUE_VOID;
}

BUILTIN(high_resolution_counter) {
    return value_long((int64_t)clock_uptime_ns());
}

BUILTIN(high_resolution_frequency) {
    return value_long(NS_PER_S);
}
