/* Verification by type inference (JVMS 4.10.2), for class files with no stack maps. The JDK's libverify does it. */
#ifndef VM_LOADER_VERIFYING_INFERENCE_H
#define VM_LOADER_VERIFYING_INFERENCE_H

#include "vm/model/class.h"
#include "vm/thread/thread.h"

/* Throws as `class_verify` does. */
MUST_CHECK bool verify_by_inference(struct thread *self, struct class *class);

#endif
