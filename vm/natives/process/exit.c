/* Ending the VM. Daemon threads stop at a safepoint, so that none runs Java while the C library shuts down. */
#include "vm/natives/process/exit.h"

#include "vm/base/embedder.h"
#include "vm/base/temporary_files.h"
#include "vm/heap/heap.h"
#include "vm/heap/pause.h"
#include "vm/instruments/instruments.h"
#include "vm/instruments/watch/watch.h"
#include "vm/natives/entry.h"
#include "vm/natives/process/areas.h"

#include <stdlib.h>

static bool prints_areas;

const struct flag exit_flags[] = {
    {"PrintRuntimeAreas", FLAG_BOOL, &prints_areas,
     "at exit, print the sizes of the heap's spaces, the method area and the stacks"},
    {NULL},
};

static bool has_finished; /* sequentially consistent */

void vm_finish(struct thread *self) {
    if (prints_areas)
        areas_print(self, stdout);
    watch_last_view(self);
    world_stop(self);
    pause_await_record();
    instruments_finish();
    temporary_files_remove();
    __atomic_store_n(&has_finished, true, __ATOMIC_SEQ_CST);
}

bool vm_has_finished(void) {
    return __atomic_load_n(&has_finished, __ATOMIC_SEQ_CST);
}

/* HotSpot tells its flight recorder here. */
JVM_EXPORT(void, JVM_BeforeHalt, void) {
}

void vm_halt(struct thread *self, int status) {
    vm_finish(self);
    if (embedder_hooks.exit != NULL)
        embedder_hooks.exit(status);
    exit(status);
}

JVM_EXPORT(void, JVM_Halt, jint status) {
    struct thread *self = thread_current();
    thread_leave_safe(self);
    vm_halt(self, status);
}
