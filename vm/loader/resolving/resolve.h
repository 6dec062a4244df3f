/* Resolving the constant pool (JVMS 5.4.3), with its access checks. A `resolve_` function returns NULL or false when it
 * has thrown, and a LinkageError is thrown again by later attempts. Its `resolved_` twin only looks: it returns what
 * `resolve_` would, if that is known to succeed without a safepoint, and else NULL. Neither initialises a class. */
#ifndef VM_LOADER_RESOLVING_RESOLVE_H
#define VM_LOADER_RESOLVING_RESOLVE_H

#include "vm/classfile/opcodes.h"
#include "vm/model/class.h"
#include "vm/thread/thread.h"

MUST_CHECK struct class *resolve_class(struct thread *self, struct class *from, unsigned index);
struct class *resolved_class(struct class *from, unsigned index);

/* With the checks of the instruction: static or not, and writes to final fields. */
MUST_CHECK struct field *resolve_field(struct thread *self, struct method *from, unsigned index, enum opcode opcode);
struct field *resolved_field(struct method *from, unsigned index, enum opcode opcode);

/* For invokespecial, the method to run; for invokeinterface and invokevirtual, one that may be good only for selection.
 * Not for signature-polymorphic methods. */
MUST_CHECK struct method *resolve_method(struct thread *self, struct class *from, unsigned index, enum opcode opcode);
struct method *resolved_method(struct class *from, unsigned index, enum opcode opcode);

/* The same by name, for method handles and JNI. `from` may be NULL to skip access checks and loader constraints. */
MUST_CHECK struct field *resolve_field_in(struct thread *self, struct class *from, struct class *class,
                                          const struct symbol *name, const struct symbol *descriptor);
MUST_CHECK struct method *resolve_method_in(struct thread *self, struct class *from, struct class *class,
                                            const struct symbol *name, const struct symbol *descriptor,
                                            enum opcode opcode);
/* The searches alone (JVMS 5.4.3.2 to 5.4.3.4); NULL if there is none. */
struct field *class_lookup_field(struct class *class, const struct symbol *name, const struct symbol *descriptor);
struct method *class_lookup_method(struct class *class, const struct symbol *name, const struct symbol *descriptor);

/* What invokevirtual selects by. If it resolved to an interface's method, through a class that inherits it, that is a
 * selector (see select.c), which has no code; else the method itself. */
struct method *method_called_virtually(struct method *resolved);

/* What a call of `declared` runs on an instance of `receiver` (JVMS 5.4.6), never an abstract method. Fills the
 * dispatch cache. It reaches a safepoint only to throw. */
MUST_CHECK struct method *method_select(struct thread *self, struct class *receiver, struct method *declared);

#endif
