/* Each lock is shown under the frame that took it; one whose frame is not known, as from JNI, follows the stack. */
#include "vm/runtime/thread_dump.h"

#include "vm/base/build.h"
#include "vm/code/frames.h"
#include "vm/heap/pause.h"
#include "vm/instruments/compiler_totals.h"
#include "vm/runtime/blocking.h"
#include "vm/runtime/deadlocks.h"
#include "vm/runtime/locked_monitors.h"
#include "vm/runtime/stack_text.h"
#include "vm/runtime/synchronizers.h"
#include "vm/runtime/thread_holder.h"
#include "vm/runtime/thread_view.h"
#include "vm/runtime/threads.h"
#include "vm/runtime/virtual_thread.h"
#include "vm/thread/safepoint.h"

#include <time.h>

static const struct status_text {
    enum thread_status status;
    const char *activity, *state, *blocker_verb;
} status_texts[] = {
    {THREAD_SLEEPING, "waiting on condition", "TIMED_WAITING (sleeping)"},
    {THREAD_WAITING, "in Object.wait()", "WAITING (on object monitor)", "waiting on"},
    {THREAD_WAITING_TIMED, "in Object.wait()", "TIMED_WAITING (on object monitor)", "waiting on"},
    {THREAD_PARKED, "waiting on condition", "WAITING (parking)", "parking to wait for "},
    {THREAD_PARKED_TIMED, "waiting on condition", "TIMED_WAITING (parking)", "parking to wait for "},
    {THREAD_BLOCKED, "waiting for monitor entry", "BLOCKED (on object monitor)", "waiting to lock"},
    {THREAD_RUNNABLE, "runnable", "RUNNABLE"},
};

static const struct status_text *status_text(const struct thread *thread) {
    const struct status_text *text = status_texts;
    while (text->status != thread_status(thread) && text->status != THREAD_RUNNABLE)
        text++;
    return text;
}

static void print_object(const char *prefix, const struct object *object, FILE *out) {
    fprintf(out, "%s <0x%016lx> (a %s)", prefix, (uintptr_t)object, object_class(object)->external_name);
}

static void print_name(struct mutator *mutator, const char *prefix, const struct thread *thread, FILE *out) {
    SCOPED_FREE char *name = java_thread_name(mutator, thread);
    fprintf(out, "%s\"%s\"", prefix, name);
}

static void print_blocker(struct mutator *mutator, const struct thread *thread, FILE *out) {
    const struct object *blocker = thread_blocker(mutator, thread);
    if (blocker == NULL || status_text(thread)->blocker_verb == NULL)
        return;
    fputs("\t- ", out);
    print_object(status_text(thread)->blocker_verb, blocker, out);
    const struct thread *owner = thread_blocker_owner(mutator, thread);
    if (owner != NULL)
        print_name(mutator, " owned by ", owner, out);
    fputc('\n', out);
}

struct stack_printer {
    struct mutator *mutator;
    const struct thread *thread; /* whose blocker is shown under the first frame, or NULL */
    struct frame_cursor frame;
    int32_t printed_count;
    FILE *out;
};

static void print_frames_through(struct stack_printer *printer, int32_t depth) {
    while (printer->printed_count <= depth && printer->printed_count < MAX_PRINTED_FRAMES &&
           frames_next(&printer->frame)) {
        frame_print(printer->frame.method, printer->frame.bci, printer->out);
        if (printer->printed_count++ == 0 && printer->thread != NULL)
            print_blocker(printer->mutator, printer->thread, printer->out);
    }
}

static void print_locked(void *context, struct object *object, int32_t depth) {
    struct stack_printer *printer = context;
    print_frames_through(printer, depth == DEPTH_UNKNOWN ? INT32_MAX : depth);
    print_object("\t- locked", object, printer->out);
    fputc('\n', printer->out);
}

static void print_view(struct mutator *mutator, struct thread_view view, const struct thread *blocked, FILE *out) {
    struct stack_printer printer = {mutator, blocked, view.frames, .out = out};
    bool is_waiting = blocked != NULL && status_is_waiting(thread_status(blocked));
    locked_monitors_visit(view, is_waiting ? root_load(&blocked->awaited) : NULL, print_locked, &printer);
    print_frames_through(&printer, INT32_MAX);
}

static void print_stack(struct mutator *mutator, const struct thread *thread, FILE *out) {
    if (continuation_of_virtual_thread(thread) != NULL) {
        print_view(mutator, view_of_platform_thread(thread), NULL, out);
        fprintf(out, "   Mounted virtual thread #%ld\n", virtual_thread_id_of(thread->locks.owner));
    }
    print_view(mutator, view_of_current_thread(thread), thread, out);
}

static void print_thread(struct mutator *mutator, const struct thread *thread, FILE *out) {
    struct object *object = thread_java_object(thread);
    print_name(mutator, "", thread, out);
    fprintf(out, " #%ld %sprio=%d tid=0x%016lx nid=0x%x %s\n", FIELD_AT(int64_t, object, known.thread_tid_offset),
            thread->java->is_daemon ? "daemon " : "",
            FIELD_AT(int32_t, thread_holder(object), known.thread_holder_priority_offset), (uintptr_t)thread,
            __atomic_load_n(&thread->system_id, __ATOMIC_RELAXED), status_text(thread)->activity);
    if (continuation_of_virtual_thread(thread) == NULL)
        fprintf(out, "   java.lang.Thread.State: %s\n", status_text(thread)->state);
    else
        fprintf(out, "   Carrying virtual thread #%ld\n", virtual_thread_id_of(thread->locks.owner));
    print_stack(mutator, thread, out);
    fputc('\n', out);
}

/* Returns how many threads the cycle has. */
static size_t print_deadlock(struct mutator *mutator, struct thread *const *cycle, FILE *out) {
    fputs("Found one Java-level deadlock:\n=============================\n", out);
    size_t count = 0;
    for (const struct thread *thread; (thread = cycle[count]) != NULL; count++) {
        print_name(mutator, "", thread, out);
        print_object(thread_status(thread) == THREAD_BLOCKED ? ":\n  waiting to lock monitor"
                                                             : ":\n  waiting for ownable synchronizer",
                     thread_blocker(mutator, thread), out);
        print_name(mutator, ",\n  which is held by ", thread_blocker_owner(mutator, thread), out);
        fputs("\n\n", out);
    }
    fputs("Java stack information for the threads listed above:\n===================================================\n",
          out);
    for (size_t i = 0; i < count; i++) {
        print_name(mutator, "", cycle[i], out);
        fputs(":\n", out);
        print_stack(mutator, cycle[i], out);
    }
    fputc('\n', out);
    return count;
}

static void print_deadlocks(struct mutator *mutator, FILE *out) {
    thread_list cycles = {0};
    deadlocks_find(mutator, true, &cycles);
    size_t deadlock_count = 0;
    for (size_t i = 0; i < cycles.count; deadlock_count++)
        i += print_deadlock(mutator, &cycles.items[i], out) + 1;
    if (deadlock_count != 0)
        fprintf(out, "Found %zu deadlock%s.\n\n", deadlock_count, deadlock_count == 1 ? "" : "s");
    VECTOR_FREE(&cycles);
}

struct holding {
    const struct object *synchronizer, *owner;
};
typedef VECTOR(struct holding) holding_list;

static void add_holding(void *holdings, struct object *synchronizer, struct object *owner) {
    VECTOR_PUSH((holding_list *)holdings, (struct holding){synchronizer, owner});
}

static void print_holdings(const struct thread *thread, const holding_list *holdings, FILE *out) {
    bool holds_any = false;
    fputs("   Locked ownable synchronizers:\n", out);
    for (size_t i = 0; i < holdings->count; i++) {
        if (holdings->items[i].owner != thread_java_object(thread))
            continue;
        print_object("\t-", holdings->items[i].synchronizer, out);
        fputc('\n', out);
        holds_any = true;
    }
    fputs(holds_any ? "\n" : "\t- None\n\n", out);
}

void thread_dump_print(struct thread *self, bool with_synchronizers, FILE *out) {
    char now[32];
    strftime(now, sizeof now, "%F %T", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    holding_list holdings = {0};
    if (with_synchronizers) {
        pause_inspection_begin(self);
        synchronizers_visit(&self->mutator, add_holding, &holdings);
    } else {
        world_stop(self);
    }
    fprintf(out, "%s\nFull thread dump midden (" MIDDEN_VERSION " %s mode):\n\n", now, compiler_totals.mode);
    size_t count;
    struct thread *const *threads = threads_all(&count);
    for (size_t i = 0; i < count; i++) {
        if (threads[i]->object == 0)
            continue;
        print_thread(&self->mutator, threads[i], out);
        if (with_synchronizers)
            print_holdings(threads[i], &holdings, out);
    }
    print_deadlocks(&self->mutator, out);
    (with_synchronizers ? pause_inspection_end : world_resume)(self);
    VECTOR_FREE(&holdings);
    fflush(out);
}
