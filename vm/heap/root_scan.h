/* Every root, in batches. With the world stopped, unless it says otherwise. */
#ifndef VM_HEAP_ROOT_SCAN_H
#define VM_HEAP_ROOT_SCAN_H

#include "vm/thread/thread.h"

#include <midden/host.h>

struct root_scan {
    unsigned root_sets;
    root_visitor *visit;
    void *context;
};

/* The two parts of a scan, which may run beside the program: one thread that is at a safepoint, and all the rest. */
void roots_scan_thread(const struct root_scan *scan, struct thread *thread);
void roots_scan_shared(const struct root_scan *scan);

/* All of it. */
void roots_scan(unsigned root_sets, root_visitor *visit, void *context);
/* After a trace: notes which threads the next ROOTS_RECENT scan can skip the frames of. */
void roots_note_idle_threads(const struct liveness *liveness);
/* At the end of a pause: frees the slots that the scans made up. */
void roots_forget_copies(void);

#endif
