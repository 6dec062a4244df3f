/* Finding the body of a native method: one of the VM's own, or a JNI function of a library. */
#ifndef VM_NATIVES_BINDING_H
#define VM_NATIVES_BINDING_H

#include "vm/library/rows/natives.h"
#include "vm/model/class.h"
#include "vm/thread/thread.h"

#include <midden/flag.h>

#include <jni.h>

/* A built-in method is a native method that the VM provides, by a row of vm/library/rows/natives.h. It wins over JNI
 * functions, registered ones included, and costs far less to call. */
#define BUILTIN(name)                                                         \
    union value builtin_##name(__attribute__((unused)) struct thread *self,   \
                               __attribute__((unused)) struct method *method, \
                               __attribute__((unused)) union value *arguments)

#define AS_DECLARATION(function, ...) native_function builtin_##function;
NATIVES(AS_DECLARATION)
#undef AS_DECLARATION

native_function *builtin_of(const struct method *method); /* NULL if it is not built in */

ALWAYS_INLINE struct object *argument_object(const union value *arguments, unsigned position) {
    return ref_decode(arguments[position].ref);
}

/* What GetJavaVM returns. Start-up sets it. */
extern JavaVM *jni_java_vm;
JNIEXPORT jboolean JVM_IsSupportedJNIVersion(jint version);

/* Loads libjava, and readies JNI for the threads that attach from now on. */
void natives_initialize(const char *java_home);
/* A native_binder. */
bool native_bind(struct thread *self, struct method *method);
/* RegisterNatives. With NULL, the function is looked up by name at the next call. */
void native_register(struct method *method, void *function);

#endif
