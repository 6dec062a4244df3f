/* The marks that a program sets around the part of its run that is to be measured (docs/events.md). */
#ifndef VM_NATIVES_PROCESS_WINDOW_H
#define VM_NATIVES_PROCESS_WINDOW_H

#include "vm/model/class.h"

/* The JNI function for midden.Window.mark, whichever loader defined that class. NULL for any other method. */
void *window_function_for(const struct method *method);

#endif
