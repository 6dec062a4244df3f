/* Stack traces: captured as methods and bytecode indices, and made into StackTraceElements only when asked. */
#ifndef VM_RUNTIME_BACKTRACE_H
#define VM_RUNTIME_BACKTRACE_H

#include "vm/base/vector.h"
#include "vm/code/frames.h"
#include "vm/heap/heap.h"
#include "vm/model/class.h"
#include "vm/thread/thread.h"

/* Left out of stack traces: lambda forms, methods of hidden classes, and the way into a continuation. */
bool method_is_hidden(const struct method *method);

/* Throwable.fillInStackTrace. The trace keeps its classes loaded. Leaves it empty if memory is short; never throws. */
void backtrace_fill(struct thread *self, struct handle throwable);
void backtrace_clear(struct mutator *mutator, struct object *throwable);
/* Gives a throwable room for a short trace, so that `backtrace_fill_reserved` need not allocate. */
bool backtrace_reserve(struct thread *self, struct handle throwable, heap_allocator *allocate);
void backtrace_fill_reserved(struct thread *thread, struct object *throwable);
/* Where it was made; false if unknown, or if that frame is hidden. */
bool backtrace_origin(struct mutator *mutator, struct object *throwable, struct method **method, uint32_t *bci);
/* False if the trace is not that deep. */
bool backtrace_frame(struct mutator *mutator, struct object *throwable, uint32_t position, struct method **method,
                     uint32_t *bci);
/* `backtrace` is that field of a Throwable, and `elements` is as long as its depth. */
bool backtrace_fill_elements(struct thread *self, struct handle backtrace, struct handle elements);
bool stack_element_fill(struct thread *self, struct handle element, struct method *method, uint32_t bci);

/* A method and a bytecode index in one word. */
typedef uint64_t trace_entry;
/* Any thread's frames, the innermost first, hidden ones too. Zeroed, it is empty; VECTOR_FREE frees it. */
typedef VECTOR(trace_entry) stack_trace;

struct method *trace_entry_method(trace_entry entry);
uint32_t trace_entry_bci(trace_entry entry);

/* Adds the frames from there on. Handles in the keeper's innermost scope keep the classes loaded. */
void stack_trace_capture(struct thread *keeper, struct frame_cursor frame, size_t max_depth, stack_trace *trace);
void stack_trace_drop_hidden(stack_trace *trace);
MUST_CHECK struct object *stack_trace_elements(struct thread *self, const stack_trace *trace); /* StackTraceElement[] */

#endif
