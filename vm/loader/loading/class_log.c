#include "vm/loader/loading/class_log.h"

#include "vm/classfile/opcodes.h"
#include "vm/heap/allocation_sites.h"
#include "vm/instruments/names.h"
#include "vm/instruments/watch/watch.h"
#include "vm/runtime/threads.h"

bool class_log_is_chosen(const struct symbol *name) {
    const char *patterns = instrument_options.logged_classes;
    return patterns != NULL ? class_name_matches(patterns, name->text) : log_enabled("class+init");
}

/* The program's innermost instruction, such as "new at Main.main(Main.java:7)". */
static char *reason_of(const struct thread *thread) {
    struct frame_cursor frame = frame_to_blame(thread);
    if (frame.method == NULL)
        return text_format("the VM itself");
    SCOPED_FREE char *position = allocation_site_text(frame.method, frame.bci);
    const uint8_t *code = frame.method->info->code;
    return code == NULL ? text_format("%s", position)
                        : text_format("%s at %s", opcode_infos[code[frame.bci]].name, position);
}

void class_log(const char *stage, const struct symbol *name, const char *format, ...) {
    if (!class_log_wants(name))
        return;
    va_list arguments;
    va_start(arguments, format);
    SCOPED_FREE char *detail = text_format_v(format, arguments);
    va_end(arguments);
    struct thread *self = thread_current();
    SCOPED_FREE char *thread = self != NULL ? java_thread_name(&self->mutator, self) : text_format("(none)");
    SCOPED_FREE char *reason = self != NULL ? reason_of(self) : text_format("the VM itself");
    log_line("class+init", "%s '%s'%s in thread \"%s\", because of %s", stage, name->text, detail, thread, reason);
    if (instrument_options.logged_classes != NULL) {
        SCOPED_FREE char *class_name = class_source_name(name->text);
        SCOPED_FREE char *text = text_format("%s, because of %s", detail, reason);
        watch_note_class(class_name, stage, thread, text);
    }
}
