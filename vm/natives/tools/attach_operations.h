/* What an attached tool may ask for. */
#ifndef VM_NATIVES_TOOLS_ATTACH_OPERATIONS_H
#define VM_NATIVES_TOOLS_ATTACH_OPERATIONS_H

#include "vm/thread/thread.h"

#include <stdio.h>

enum { OPERATION_ARGUMENTS = 3 };

/* An argument that was not given is empty. On failure it prints why, and returns false with no exception pending. */
bool attach_operation_run(struct thread *self, const char *name, const char *const arguments[OPERATION_ARGUMENTS],
                          FILE *out);

#endif
