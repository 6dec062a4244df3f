/* The commands about threads. Only the library knows of all virtual threads, so it carries out those that show them. */
#include "vm/loader/loading/load.h"
#include "vm/natives/tools/commands.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/strings.h"
#include "vm/runtime/thread_dump.h"

#include <string.h>

static void print_threads(struct thread *self, const struct invocation *invocation) {
    thread_dump_print(self, invocation_is_on(invocation, "-l"), invocation->out);
}

static void dump_to_file(struct thread *self, const struct invocation *invocation) {
    const char *format = invocation_text(invocation, "-format", "plain");
    bool is_json = strcmp(format, "json") == 0;
    if (!is_json && strcmp(format, "plain") != 0) {
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "-format must be plain or json, not '%s'", format);
        return;
    }
    if (class_require_known(self, &known.thread_dumper_class) == NULL)
        return;
    struct object *path = string_from_utf8(self, invocation_text(invocation, "filepath", NULL));
    if (path != NULL)
        reply_print(CALL(self, is_json ? known.thread_dumper_json_method : known.thread_dumper_plain_method,
                         value_object(path), value_int(invocation_is_on(invocation, "-overwrite"))),
                    invocation->out);
}

static void print_scheduler(struct thread *self, const struct invocation *invocation) {
    if (class_require_known(self, &known.vthread_commands_class) != NULL)
        reply_print(call_method(self, known.vthread_commands_scheduler_method, NULL), invocation->out);
}

static void print_pollers(struct thread *self, const struct invocation *invocation) {
    if (class_require_known(self, &known.vthread_commands_class) != NULL)
        reply_print(call_method(self, known.vthread_commands_pollers_method, NULL), invocation->out);
}

const struct command thread_commands[] = {
    {.name = "Thread.print",
     .description = "Print every thread with its stack and monitors.",
     .impact = "Medium",
     .parameters = {{"-l", "Also print the java.util.concurrent locks that each holds.", VALUE_IS_SWITCH},
                    {"-e", "Has no effect.", VALUE_IS_SWITCH}},
     .run = print_threads},
    {.name = "Thread.dump_to_file",
     .description = "Write every thread, virtual ones included, to a file.",
     .impact = "Medium",
     .controls = true,
     .provider = &known.thread_dumper_class,
     .parameters = {{"filepath", "The file.", VALUE_IS_TEXT, MANDATORY},
                    {"-format", "plain or json.", VALUE_IS_TEXT},
                    {"-overwrite", "Replace the file if it exists.", VALUE_IS_SWITCH}},
     .run = dump_to_file},
    {.name = "Thread.vthread_scheduler",
     .description = "Print the state of the scheduler of virtual threads.",
     .impact = "Low",
     .provider = &known.vthread_commands_class,
     .run = print_scheduler},
    {.name = "Thread.vthread_pollers",
     .description = "Print the pollers that wake virtual threads for input and output.",
     .impact = "Low",
     .provider = &known.vthread_commands_class,
     .run = print_pollers},
    {NULL},
};
