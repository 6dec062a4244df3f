/* Unsafe: native memory, and bulk operations on it and on primitive arrays. Java has checked the arguments. */
#include "vm/heap/access.h"
#include "vm/natives/binding.h"
#include "vm/natives/system/mapping_faults.h"
#include "vm/natives/system/unsafe.h"
#include "vm/runtime/exceptions.h"
#include "vm/thread/safepoint.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Work on this much native memory takes long enough to delay a pause. */
enum { LONG_OPERATION_BYTES = 64 * 1024 };

BUILTIN(allocate_memory) {
    return value_long((intptr_t)malloc(arguments[1].bits));
}

BUILTIN(reallocate_memory) {
    return value_long((intptr_t)realloc((void *)arguments[1].j, arguments[2].bits));
}

BUILTIN(free_memory) {
    free((void *)arguments[1].j);
    return VALUE_VOID;
}

struct bulk_operation {
    char *to;
    const char *from; /* NULL to fill */
    size_t size_bytes;
    size_t swapped_bytes; /* the size of the elements whose bytes are reversed, or 0 */
    int filler;
};

/* In place, after the copy, so that the ranges may overlap. */
static void swap_elements(char *start, size_t size_bytes, size_t element_bytes) {
#define SWAP_ALL(bits)                                                        \
    for (char *next = start; next < start + size_bytes; next += (bits) / 8) { \
        uint##bits##_t element;                                               \
        memcpy(&element, next, sizeof element);                               \
        element = __builtin_bswap##bits(element);                             \
        memcpy(next, &element, sizeof element);                               \
    }
    if (element_bytes == sizeof(uint16_t)) {
        SWAP_ALL(16)
    } else if (element_bytes == sizeof(uint32_t)) {
        SWAP_ALL(32)
    } else if (element_bytes == sizeof(uint64_t)) {
        SWAP_ALL(64)
    }
#undef SWAP_ALL
}

/* False if it met the end of a mapped file. */
static bool try_bulk(const struct bulk_operation *operation) {
    sigjmp_buf escape;
    if (sigsetjmp(escape, 0) != 0) {
        mapping_fault_exit = NULL;
        return false;
    }
    mapping_fault_exit = &escape;
    atomic_signal_fence(memory_order_seq_cst);
    if (operation->from == NULL)
        memset(operation->to, operation->filler, operation->size_bytes);
    else
        memmove(operation->to, operation->from, operation->size_bytes);
    swap_elements(operation->to, operation->size_bytes, operation->swapped_bytes);
    atomic_signal_fence(memory_order_seq_cst);
    mapping_fault_exit = NULL;
    return true;
}

static union value run_bulk(struct thread *self, struct bulk_operation operation, bool touches_heap) {
    bool goes_safe = !touches_heap && operation.size_bytes >= LONG_OPERATION_BYTES;
    if (goes_safe)
        thread_enter_safe(self);
    bool is_done = try_bulk(&operation);
    if (goes_safe)
        thread_leave_safe(self);
    if (!is_done)
        throw_new(self, EXC_INTERNAL, MAPPING_FAULT_MESSAGE);
    return VALUE_VOID;
}

/* (base, offset, bytes, value) */
BUILTIN(set_memory) {
    struct bulk_operation fill = {unsafe_address(&arguments[1]), .size_bytes = arguments[3].bits,
                                  .filler = arguments[4].i};
    return run_bulk(self, fill, arguments[1].ref != 0);
}

/* (srcBase, srcOffset, destBase, destOffset, bytes), and then elemSize for copySwapMemory0 */
BUILTIN(copy_memory) {
    struct bulk_operation copy = {unsafe_address(&arguments[3]), unsafe_address(&arguments[1]), arguments[5].bits,
                                  method->argument_count > 6 ? arguments[6].bits : 0};
    return run_bulk(self, copy, arguments[1].ref != 0 || arguments[3].ref != 0);
}

/* Java asks first for the size of a line, and is told 0. */
BUILTIN(write_back) {
    throw_new(self, EXC_UNSUPPORTED_OPERATION, "writebackMemory not enabled!");
    return VALUE_VOID;
}

BUILTIN(get_load_average) {
    struct object *loads = ref_decode(arguments[1].ref);
    return value_int(getloadavg(array_elements(layout_of(layout_table, loads), loads), arguments[2].i));
}
