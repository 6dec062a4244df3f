/* Bytecode verification (JVMS 4.10). */
#ifndef VM_LOADER_VERIFYING_VERIFIER_H
#define VM_LOADER_VERIFYING_VERIFIER_H

#include "vm/model/class.h"
#include "vm/thread/thread.h"

/* Throws VerifyError or ClassFormatError, or what loading another class threw, and returns false. */
MUST_CHECK bool class_verify(struct thread *self, struct class *class);

#endif
