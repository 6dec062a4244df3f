/* Handshakes: holding one thread at a safepoint, or having each thread run a function at its next one, while the others
 * go on. No pause begins during a handshake, so objects stay where they are.
 *
 * `self` is running, or is NULL on a thread that is not attached. It may reach a safepoint before the handshake begins,
 * and must reach none until it ends: it does not allocate, run Java, stop the world or begin another handshake. */
#ifndef VM_THREAD_HANDSHAKE_H
#define VM_THREAD_HANDSHAKE_H

#include "vm/thread/thread.h"

/* Names a thread, or gives NULL. It runs under `threads_lock`, so that the thread cannot end before it is asked. */
typedef struct thread *thread_finder(void *context);

/* Returns the thread once it is safe, and it stays so: its frames, handles and locks may be read and changed. It may be
 * `self`. NULL if there is none, or if it ended first. In every case, call `handshake_release` next. */
struct thread *handshake_hold(struct thread *self, thread_finder *find, void *context);
void handshake_release(void);

/* Runs `operation` once for each attached thread, `self` too, unless the thread ends first; returns when all are done.
 * A running thread runs it at its next poll, and goes on at once. For a safe thread the caller runs it, and holds the
 * thread meanwhile. So several may run at the same time. An operation reaches no safepoint. */
typedef void handshake_operation(void *context, struct thread *thread);
void handshake_all(struct thread *self, handshake_operation *operation, void *context);

/* Its two halves, for a caller that has the turn and is not attached. It may ask while the world is stopped. */
void handshake_ask_all(handshake_operation *operation, void *context);
void handshake_await_all(void);

/* The asked thread's side, for safepoint.c and thread.c. */

/* When it starts to run or polls: runs the operation, if one is due. False if the thread is held and must not run. */
bool handshake_answer(struct thread *self);
/* While it is safe: returns when it is not held. */
void handshake_await_release(struct thread *self);
/* As it leaves the list of threads, under `threads_lock`. */
void handshake_excuse(struct thread *self);

#endif
