/* Allocating in C as the engines do inline: from what the mutator has in hand, with no safepoint. */
#ifndef VM_HEAP_INLINE_ALLOCATION_H
#define VM_HEAP_INLINE_ALLOCATION_H

#include "vm/heap/heap.h"
#include "vm/model/class.h"

#include <midden/layout.h>

/* NULL if there is no room. `length` is ignored unless it is an array. */
ALWAYS_INLINE struct object *try_allocating(struct thread *thread, uint32_t class_index, uint32_t length) {
    const struct layout *layout = &layout_table[class_index];
    size_t size_bytes = layout->traits & LAYOUT_ARRAY ? layout_array_bytes(layout, length) : layout->base_bytes;
    struct object *object = heap_allocates_inline ? mutator_try_allocate(&thread->mutator, size_bytes) : NULL;
    if (LIKELY(object != NULL)) {
        *object = (struct object){class_index << STATUS_CLASS_SHIFT};
        if (layout->traits & LAYOUT_ARRAY)
            array_set_length(object, length);
    }
    return object;
}

#endif
