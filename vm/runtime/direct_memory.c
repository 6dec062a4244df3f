/* java.nio.Bits.reserveMemory calls System.gc() once. It then tries again for as long as references are pending, and
 * gives up on hearing for the ninth time that none is. But other threads may have taken all that its collection freed
 * and dropped it again; then the memory is all garbage, and nobody will ask for another collection. So before the last
 * answers the VM collects again, and the thread fails only if the buffers really are in use. */
#include "vm/runtime/direct_memory.h"

#include "vm/heap/heap.h"
#include "vm/heap/pause.h"
#include "vm/heap/references.h"
#include "vm/runtime/blocking.h"

enum {
    UNCHECKED_REFUSALS = 6,
    /* A collection may find references that free no buffer, and the library would go on asking for ever. */
    EXTRA_COLLECTIONS_MAX = 32,
};

void direct_memory_collect(struct thread *self) {
    self->java->direct_memory_wait = (struct direct_memory_wait){0};
    heap_collect_explicitly(self);
}

/* Waits out the collections that other threads have asked for, as HotSpot does. */
static bool has_pending_references(struct thread *self) {
    pause_lock(self);
    bool has_any = references_pending();
    pause_unlock();
    return has_any;
}

bool direct_memory_may_be_freed(struct thread *self) {
    struct direct_memory_wait *wait = &self->java->direct_memory_wait;
    if (has_pending_references(self))
        return true;
    if (wait->refusal_count >= UNCHECKED_REFUSALS && wait->collection_count < EXTRA_COLLECTIONS_MAX) {
        wait->collection_count++;
        heap_collect_explicitly(self);
        if (has_pending_references(self))
            return true;
    }
    wait->refusal_count++;
    return false;
}
