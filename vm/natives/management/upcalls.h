/* Calling the management classes from native code. With an exception pending these do nothing and return NULL, so a
 * run of them needs one check at its end. */
#ifndef VM_NATIVES_MANAGEMENT_UPCALLS_H
#define VM_NATIVES_MANAGEMENT_UPCALLS_H

#include "vm/library/known.h"

#include <jni.h>

/* A constructor, static method or instance method of `known`. `receiver` is NULL for the first two. */
#define UPCALL(env, holder, id, ...) upcall(env, &known.holder##_class, &known.holder##_##id##_method, __VA_ARGS__)
jobject upcall(JNIEnv *env, struct class **holder, struct method **method, jobject receiver, ...);

jobjectArray upcall_new_array(JNIEnv *env, struct class **component, size_t length);
/* Deletes the local reference `element`. */
void upcall_store(JNIEnv *env, jobjectArray array, size_t index, jobject element);

char *upcall_text(JNIEnv *env, jstring string); /* for free(); NULL for null */

/* Starts a daemon thread, unless `*is_started`. */
void upcall_start_service(JNIEnv *env, bool *is_started, const char *name, void (*run)(struct thread *self));
/* Such a thread's body: repeats `step` in native code, each time with a new frame of local references. What a step
 * throws is a listener's fault or a lack of memory, and is dropped. */
_Noreturn void upcall_serve(struct thread *self, void (*step)(JNIEnv *env));

#endif
