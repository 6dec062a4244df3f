/* DiagnosticCommandMBean, which offers jcmd's commands, and HotSpotDiagnosticMXBean's heap dump. */
#include "vm/natives/tools/commands.h"

#include "vm/base/memory.h"
#include "vm/instruments/dump.h"
#include "vm/loader/loading/load.h"
#include "vm/natives/entry.h"
#include "vm/natives/management/interface.h"
#include "vm/natives/management/upcalls.h"
#include "vm/runtime/exceptions.h"

/* The library passes only the names that it was given. */
static const struct command *command_of(JNIEnv *env, jstring string) {
    SCOPED_FREE char *name = upcall_text(env, string);
    const struct command *command = command_named(name);
    CHECK(command != NULL);
    return command;
}

static jobjectArray get_command_names(JNIEnv *env) {
    size_t count = 0;
    while (command_at(count) != NULL)
        count++;
    jobjectArray names = upcall_new_array(env, &known.string_class, count);
    for (size_t i = 0; i < count; i++)
        upcall_store(env, names, i, (*env)->NewStringUTF(env, command_at(i)->name));
    return names;
}

static void describe_commands(JNIEnv *env, jobjectArray names, struct command_record *records) {
    for (jsize i = 0; i < (*env)->GetArrayLength(env, names); i++) {
        const struct command *command = command_of(env, (*env)->GetObjectArrayElement(env, names, i));
        records[i] = (struct command_record){.name = command->name,
                                             .description = command->description,
                                             .impact = command->impact,
                                             .permission_class = "java.lang.management.ManagementPermission",
                                             .permission_name = command->controls ? "control" : "monitor",
                                             .argument_count = (int)command_parameter_count(command),
                                             .is_enabled = JNI_TRUE};
    }
}

static void describe_arguments(JNIEnv *env, jstring name, struct argument_record *records, jint count) {
    const struct command *command = command_of(env, name);
    ASSERT((size_t)count == command_parameter_count(command));
    for (int i = 0, position = 0; i < count; i++) {
        const struct parameter *parameter = &command->parameters[i];
        records[i] = (struct argument_record){.name = parameter->name,
                                              .description = parameter->description,
                                              .type = parameter_type_name(parameter),
                                              .default_text = parameter->type == VALUE_IS_SWITCH ? "false" : NULL,
                                              .is_mandatory = parameter->use == MANDATORY,
                                              .is_option = parameter->use == NAMED,
                                              .position = parameter->use == NAMED ? -1 : position++};
    }
}

static void print_command(JNIEnv *env, const char *line, FILE *out) {
    VM_ENTRY(env);
    command_run_line(self, line, FROM_MANAGEMENT, out);
}

static jstring run_command(JNIEnv *env, jstring string) {
    SCOPED_FREE char *line = upcall_text(env, string);
    SCOPED_FREE char *text = NULL;
    size_t length_bytes;
    FILE *out = open_memstream(&text, &length_bytes);
    CHECK(out != NULL);
    print_command(env, line, out);
    fclose(out);
    return (*env)->ExceptionCheck(env) ? NULL : (*env)->NewStringUTF(env, text);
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
