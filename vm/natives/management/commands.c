/* Diagnosis on request: the commands of DiagnosticCommandMBean, under jcmd's names, and heap dumps. */
#include "vm/base/memory.h"
#include "vm/heap/heap.h"
#include "vm/instruments/dump.h"
#include "vm/instruments/histogram.h"
#include "vm/instruments/history.h"
#include "vm/loader/loading/load.h"
#include "vm/natives/entry.h"
#include "vm/natives/management/interface.h"
#include "vm/natives/management/upcalls.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/thread_dump.h"

static void collect(struct thread *self, __attribute__((unused)) FILE *out) {
    heap_collect(self, "Diagnostic Command");
}

static void describe_heap(__attribute__((unused)) struct thread *self, FILE *out) {
    history_describe(out);
}

/* Callers of HotSpot's commands pass an array of options, which the bean takes only if the command declares one. */
static const struct command {
    const char *name, *description, *impact;
    void (*run)(struct thread *self, FILE *out);
    const char *ignored_option;
} commands[] = {
    {"GC.class_histogram", "Count the live objects of each class.", "High", heap_print_histogram, "-all"},
    {"GC.heap_info", "Describe the heap's spaces and the latest pauses.", "Low", describe_heap},
    {"GC.run", "Collect the whole heap.", "High", collect},
    {"Thread.print", "Print every thread with its stack and monitors.", "Medium", thread_dump_print, "-l"},
};

/* By the line's first word. The bean offers no other commands. */
static const struct command *command_in(const char *line) {
    size_t length = strcspn(line, " ");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strlen(commands[i].name) == length && strncmp(commands[i].name, line, length) == 0)
            return &commands[i];
    }
    fatal("the management library gave the unknown command %s", line);
}

static const struct command *command_of(JNIEnv *env, jstring string) {
    SCOPED_FREE char *line = upcall_text(env, string);
    return command_in(line);
}

static jobjectArray get_command_names(JNIEnv *env) {
    jobjectArray names = upcall_new_array(env, &known.string_class, COUNT_OF(commands));
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        upcall_store(env, names, i, (*env)->NewStringUTF(env, commands[i].name));
    return names;
}

static void describe_commands(JNIEnv *env, jobjectArray names, struct command_record *records) {
    for (jsize i = 0; i < (*env)->GetArrayLength(env, names); i++) {
        const struct command *command = command_of(env, (*env)->GetObjectArrayElement(env, names, i));
        records[i] = (struct command_record){command->name,
                                             command->description,
                                             command->impact,
                                             "java.lang.management.ManagementPermission",
                                             "monitor",
                                             .argument_count = command->ignored_option != NULL,
                                             .is_enabled = JNI_TRUE};
    }
}

static void describe_arguments(JNIEnv *env, jstring name, struct argument_record *records, jint count) {
    if (count > 0)
        *records = (struct argument_record){command_of(env, name)->ignored_option,
                                            "Has no effect.",
                                            "BOOLEAN",
                                            "false",
                                            .is_option = JNI_TRUE,
                                            .position = -1};
}

static void print_command(JNIEnv *env, const struct command *command, FILE *out) {
    VM_ENTRY(env);
    command->run(self, out);
}

/* The bean also sends "help NAME", to describe each command. */
static jstring run_command(JNIEnv *env, jstring string) {
    static const char help[] = "help ";
    SCOPED_FREE char *line = upcall_text(env, string);
    if (strncmp(line, help, strlen(help)) == 0)
        return (*env)->NewStringUTF(env, command_in(line + strlen(help))->description);
    SCOPED_FREE char *text = NULL;
    size_t length_bytes;
    FILE *out = open_memstream(&text, &length_bytes);
    CHECK(out != NULL);
    print_command(env, command_in(line), out);
    fclose(out);
    return (*env)->NewStringUTF(env, text);
}

/* The set of commands never changes, so there is nothing to announce. */
static void announce_commands(__attribute__((unused)) JNIEnv *env, __attribute__((unused)) jboolean is_on) {
}

static jint dump_heap(JNIEnv *env, jstring string, jboolean only_live) {
    SCOPED_FREE char *path = upcall_text(env, string);
    VM_ENTRY(env);
    int error = heap_dump_write(self, &(struct dump_request){.path = path, .live_only = only_live}, NULL);
    if (error == 0)
        return JNI_OK;
    struct class *class = class_require_known(self, &known.io_exception_class);
    if (class != NULL)
        throw_instance(self, class, strerror(error), NULL_HANDLE);
    return JNI_ERR;
}

void management_add_commands(struct management_table *table) {
    table->command_names = get_command_names;
    table->describe_commands = describe_commands;
    table->describe_arguments = describe_arguments;
    table->run_command = run_command;
    table->announce_commands = announce_commands;
    table->dump_heap = dump_heap;
}
