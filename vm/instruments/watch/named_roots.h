/* The roots that a program has names for: the locals of its own methods, and the static fields of its own classes. */
#ifndef VM_INSTRUMENTS_WATCH_NAMED_ROOTS_H
#define VM_INSTRUMENTS_WATCH_NAMED_ROOTS_H

#include "vm/base/vector.h"
#include "vm/instruments/json.h"
#include "vm/model/class.h"
#include "vm/thread/thread.h"

struct named_root {
    char *name, *place; /* "a" and "main, line 7"; or "head" and "Ring" */
    char *thread;       /* NULL for a static field */
    struct object *target;
    const narrow_ref *slot;
};

typedef VECTOR(struct named_root) named_root_list;

/* The thread is the caller, with its position saved, or is stopped. Null roots are left out. */
void named_roots_add_locals(named_root_list *roots, const struct thread *thread);
/* Does nothing unless the object is the mirror of one of the program's classes. */
void named_roots_add_statics(named_root_list *roots, struct object *mirror);
void named_roots_clear(named_root_list *roots);

/* The static field of one of the program's classes that the slot is, or NULL. */
const struct field *static_field_at(struct object *holder, const narrow_ref *slot);

void named_root_write(struct json *line, const char *name, const struct named_root *root);
/* Those that point to watched objects, as `roots`. */
void named_roots_write(struct json *line, const named_root_list *roots);

#endif
