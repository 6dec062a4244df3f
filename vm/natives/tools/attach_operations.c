/* jcmd sends a command line. The older tools each have an operation of their own, most of which are a command under
 * another name. */
#include "vm/natives/tools/attach_operations.h"

#include "vm/base/memory.h"
#include "vm/heap/access.h"
#include "vm/natives/tools/commands.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/strings.h"

#include <string.h>

struct request {
    const char *const *arguments;
    FILE *out;
};

static void run_words(struct thread *self, const struct request *request, const char *const *words) {
    command_run_words(self, words, FROM_ATTACH, request->out);
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* jmap's "-live" or "-all", as the commands spell it. With neither, only live objects count. */
static const char *reach_option(const char *argument) {
    return strcmp(argument, "-all") == 0 ? "-all=true" : "-all=false";
}

static void run_lines(struct thread *self, const struct request *request) {
    SCOPED_FREE char *lines = text_format("%s", request->arguments[0]);
    for (char *rest = lines; rest != NULL && !exception_pending(self);)
        command_run_line(self, strsep(&rest, "\n"), FROM_ATTACH, request->out);
}

static void print_threads(struct thread *self, const struct request *request) {
    run_words(self, request,
              WORDS("Thread.print", strstr(request->arguments[0], "-l") != NULL ? "-l=true" : "-l=false"));
}

/* (path, reach, level of compression) */
static void dump_heap(struct thread *self, const struct request *request) {
    const char *level = request->arguments[2];
    SCOPED_FREE char *path = text_format("filename=%s", request->arguments[0]);
    SCOPED_FREE char *compression = text_format("-gz=%s", *level == '\0' ? "0" : level);
    run_words(self, request, WORDS("GC.heap_dump", path, reach_option(request->arguments[1]), compression));
}

/* (reach, path or nothing, number of threads) */
static void print_histogram(struct thread *self, const struct request *request) {
    const char *path = request->arguments[1];
    struct request redirected = {.out = *path == '\0' ? request->out : fopen(path, "we")};
    if (redirected.out != NULL)
        run_words(self, &redirected, WORDS("GC.class_histogram", reach_option(request->arguments[0])));
    if (*path == '\0')
        return;
    if (redirected.out != NULL && (ferror(redirected.out) | fclose(redirected.out)) == 0)
        fprintf(request->out, "Heap inspection file created: %s\n", path);
    else if (!exception_pending(self))
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "cannot write %s: %m", path);
}

static void set_flag(struct thread *self, const struct request *request) {
    SCOPED_FREE char *problem = flag_catalog_change(request->arguments[0], request->arguments[1], FROM_ATTACH);
    if (problem != NULL)
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "%s", problem);
}

static void print_flag(__attribute__((unused)) struct thread *self, const struct request *request) {
    struct flag_state state;
    if (!flag_catalog_find(request->arguments[0], &state)) {
        fprintf(request->out, "no such flag '%s'\n", request->arguments[0]);
        return;
    }
    flag_state_print(&state, request->out);
    fputc('\n', request->out);
    free(state.value);
}

static void print_system_properties(struct thread *self, const struct request *request) {
    run_words(self, request, WORDS("VM.system_properties"));
}

static void print_agent_properties(struct thread *self, const struct request *request) {
    properties_print(self, &known.vm_support_agent_properties_method, request->out);
}

static void load_agent(struct thread *self, __attribute__((unused)) const struct request *request) {
    throw_new(self, EXC_UNSUPPORTED_OPERATION, "midden has no agents (JVMTI)");
}

static const struct {
    const char *name;
    void (*run)(struct thread *self, const struct request *request);
} operations[] = {
    {.name = "jcmd", .run = run_lines},
    {.name = "threaddump", .run = print_threads},
    {.name = "dumpheap", .run = dump_heap},
    {.name = "inspectheap", .run = print_histogram},
    {.name = "setflag", .run = set_flag},
    {.name = "printflag", .run = print_flag},
    {.name = "properties", .run = print_system_properties},
    {.name = "agentProperties", .run = print_agent_properties},
    {.name = "load", .run = load_agent},
};

static void print_exception(struct thread *self, FILE *out) {
    struct object *exception = exception_take(self);
    struct object *message = field_load_ref(&self->mutator, exception, known.throwable_message_offset);
    SCOPED_FREE char *text = string_to_utf8(&self->mutator, message);
    fprintf(out, "%s: %s\n", object_class(exception)->external_name, text == NULL ? "" : text);
}

bool attach_operation_run(struct thread *self, const char *name, const char *const arguments[OPERATION_ARGUMENTS],
                          FILE *out) {
    size_t i = 0;
    while (i < COUNT_OF(operations) && strcmp(operations[i].name, name) != 0)
        i++;
    if (i == COUNT_OF(operations)) {
        fprintf(out, "midden has no operation '%s'\n", name);
        return false;
    }
    operations[i].run(self, &(struct request){arguments, out});
    if (!exception_pending(self))
        return true;
    print_exception(self, out);
    return false;
}
