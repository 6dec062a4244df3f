/* How the instruments and the logs name classes, and tell the program's from the JDK's. */
#ifndef VM_INSTRUMENTS_NAMES_H
#define VM_INSTRUMENTS_NAMES_H

#include "vm/code/frames.h"
#include "vm/model/class.h"

bool class_is_the_programs(const struct class *class);
/* It also has bytecode, and stack traces show it. */
bool method_is_the_programs(const struct method *method);

/* `patterns` is a list with commas, such as "Ring,com.example.*". The name may have dots or slashes. */
bool class_name_matches(const char *patterns, const char *name);

/* The innermost frame of the program's own, or else the innermost. Its method is NULL if there is no frame. */
struct frame_cursor frame_to_blame(const struct thread *thread);

/* For free(). With dots, and "int[]" for "[I". */
char *class_source_name(const char *internal_name);

extern const char *const reference_kind_names[]; /* by enum reference_kind; REFERENCE_NONE is "strong" */

#endif
