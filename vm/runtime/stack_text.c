/* Frames in the shape that HotSpot's own printing gives them. */
#include "vm/runtime/stack_text.h"

#include "vm/base/log.h"
#include "vm/code/frames.h"
#include "vm/heap/access.h"
#include "vm/runtime/backtrace.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/threads.h"

enum { MAX_PRINTED_CAUSES = 16 };

void frame_print(const struct method *method, uint32_t bci, FILE *out) {
    const struct class *class = method->holder;
    fprintf(out, "\tat %s.%s(", class->external_name, method->name->text);
    if (class_module_name(class) != NULL)
        fprintf(out, "%s/", class_module_name(class));
    if (method->access & ACC_NATIVE)
        fputs("Native Method)\n", out);
    else if (class->file->source_file == NULL)
        fputs("Unknown Source)\n", out);
    else if (method_info_line(method->info, bci) < 0)
        fprintf(out, "%s)\n", class->file->source_file->text);
    else
        fprintf(out, "%s:%d)\n", class->file->source_file->text, method_info_line(method->info, bci));
}

void thread_print_frames(const struct thread *thread, FILE *out) {
    unsigned depth = 0;
    for (struct frame_cursor frame = frames_begin(thread); depth++ < MAX_PRINTED_FRAMES && frames_next(&frame);)
        frame_print(frame.method, frame.bci, out);
}

void throwable_print(struct mutator *mutator, struct object *throwable, FILE *out) {
    for (unsigned depth = 0; throwable != NULL && depth < MAX_PRINTED_CAUSES; depth++) {
        SCOPED_FREE char *description = throwable_text(mutator, throwable);
        fprintf(out, "%s%s\n", depth == 0 ? "" : "Caused by: ", description);
        struct method *method;
        for (uint32_t i = 0, bci; backtrace_frame(mutator, throwable, i, &method, &bci); i++)
            frame_print(method, bci, out);
        struct object *cause = field_load_ref(mutator, throwable, known.throwable_cause_offset);
        throwable = cause == throwable ? NULL : cause;
    }
}

void exception_log(struct thread *thread) {
    struct frame_cursor frame = frames_begin(thread);
    if (!frames_next(&frame))
        return;
    SCOPED_FREE char *description = throwable_text(&thread->mutator, exception_peek(thread));
    SCOPED_FREE char *name = java_thread_name(&thread->mutator, thread);
    log_line("exceptions", "Exception <%s> thrown in %s.%s at line %d, bci %u, in thread \"%s\"", description,
             frame.method->holder->external_name, frame.method->name->text,
             method_info_line(frame.method->info, frame.bci), frame.bci, name);
}
