/* The commands about the VM as a whole, and its settings. */
#include "vm/base/build.h"
#include "vm/base/clock.h"
#include "vm/base/log.h"
#include "vm/base/memory.h"
#include "vm/base/text.h"
#include "vm/heap/access.h"
#include "vm/heap/pause.h"
#include "vm/instruments/history.h"
#include "vm/loader/loading/load.h"
#include "vm/natives/process/areas.h"
#include "vm/natives/process/settings.h"
#include "vm/natives/tools/commands.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/monitor_log.h"
#include "vm/runtime/strings.h"

#include <malloc.h>
#include <time.h>

static void print_version(__attribute__((unused)) struct thread *self, const struct invocation *invocation) {
    fprintf(invocation->out, "midden version " MIDDEN_VERSION " (" MIDDEN_COMMIT ")\nJDK %s\n", vm_jdk_version);
}

static const char *property_or(const char *key, const char *fallback) {
    return property_get(key) != NULL ? property_get(key) : fallback;
}

static void print_command_line(__attribute__((unused)) struct thread *self, const struct invocation *invocation) {
    SCOPED_FREE char *arguments = vm_arguments_text();
    fprintf(invocation->out,
            "VM Arguments:\njvm_args: %s\njava_command: %s\njava_class_path (initial): %s\nLauncher Type: %s\n",
            arguments, property_or("sun.java.command", "<unknown>"), property_or("java.class.path", ""),
            property_or("sun.java.launcher", "generic"));
}

static void print_flags(__attribute__((unused)) struct thread *self, const struct invocation *invocation) {
    if (invocation_is_on(invocation, "-all"))
        flag_catalog_print_all(invocation->out);
    else
        flag_catalog_print_given(invocation->out);
}

static void set_flag(struct thread *self, const struct invocation *invocation) {
    SCOPED_FREE char *problem =
        flag_catalog_change(invocation_text(invocation, "flag name", NULL),
                            invocation_text(invocation, "string value", ""), invocation->origin);
    if (problem != NULL)
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "%s", problem);
}

void reply_print(union value reply, FILE *out) {
    struct object *bytes = ref_decode(reply.ref);
    if (bytes != NULL)
        fwrite(array_elements(layout_of(layout_table, bytes), bytes), 1, array_length(bytes), out);
}

void properties_print(struct thread *self, struct method **serializer, FILE *out) {
    if (class_require_known(self, &known.vm_support_class) != NULL)
        reply_print(call_method(self, *serializer, NULL), out);
}

static void print_properties(struct thread *self, const struct invocation *invocation) {
    properties_print(self, &known.vm_support_system_properties_method, invocation->out);
}

static void print_uptime(__attribute__((unused)) struct thread *self, const struct invocation *invocation) {
    if (invocation_is_on(invocation, "-date")) {
        char now[32];
        strftime(now, sizeof now, "%FT%T%z", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
        fprintf(invocation->out, "%s: ", now);
    }
    uint64_t uptime_ms = clock_uptime_ns() / NS_PER_MS;
    fprintf(invocation->out, "%lu.%03lu s\n", uptime_ms / 1000, uptime_ms % 1000);
}

static void print_mappings(struct thread *self, const struct invocation *invocation) {
    FILE *maps = fopen("/proc/self/maps", "re");
    if (maps == NULL) {
        throw_new(self, EXC_INTERNAL, "cannot read /proc/self/maps: %m");
        return;
    }
    char chunk[BUFSIZ];
    for (size_t size_bytes; (size_bytes = fread(chunk, 1, sizeof chunk, maps)) > 0;)
        fwrite(chunk, 1, size_bytes, invocation->out);
    fclose(maps);
}

static void print_summary(struct thread *self, const struct invocation *invocation) {
    print_version(self, invocation);
    print_command_line(self, invocation);
    flag_catalog_print_given(invocation->out);
    history_describe(invocation->out);
    areas_print(self, invocation->out);
}

static void describe_native_memory(__attribute__((unused)) struct thread *self, const struct invocation *invocation) {
    struct mallinfo2 c_heap = mallinfo2();
    fprintf(invocation->out, "Native memory tracking is not enabled\nC heap: %zuK in use, %zuK free\n",
            (c_heap.uordblks + c_heap.hblkhd) / 1024, c_heap.fordblks / 1024);
}

static void trim_c_heap(__attribute__((unused)) struct thread *self, const struct invocation *invocation) {
    fprintf(invocation->out, "Trim native heap: %s\n",
            malloc_trim(0) ? "memory went back to the system" : "none was free");
}

static void apply_log_option(void *option) {
    log_configure(option);
    monitor_log_start();
}

/* With the world stopped, as running threads read the logs' settings without a lock. */
static void configure_log(struct thread *self, const struct invocation *invocation) {
    const char *what = invocation_text(invocation, "what", NULL),
               *output = invocation_text(invocation, "output", "stdout");
    bool disables = invocation_is_on(invocation, "disable");
    if (what == NULL && !disables) {
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "VM.log needs what=SELECTIONS or disable; see `help VM.log`");
        return;
    }
    const char *path = text_after(output, "file=");
    SCOPED_FREE char *option = disables ? text_format(":disable")
                                        : text_format(":%s:\"%s\":%s:%s", what, path != NULL ? path : output,
                                                      invocation_text(invocation, "decorators", ""),
                                                      invocation_text(invocation, "output_options", ""));
    pause_inspection_begin(self);
    SCOPED_FREE char *problem = refusal_of(apply_log_option, option);
    pause_inspection_end(self);
    if (problem != NULL)
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "%s", problem);
}

static void start_local_agent(struct thread *self, __attribute__((unused)) const struct invocation *invocation) {
    /* The program may have been started without the agent's module. */
    if (class_require_known(self, &known.modules_class) == NULL)
        return;
    struct object *module_name = string_from_utf8(self, "jdk.management.agent");
    if (module_name != NULL)
        CALL(self, known.modules_load_method, value_object(module_name));
    if (!exception_pending(self) && class_require_known(self, &known.jmx_agent_class) != NULL)
        call_method(self, known.jmx_agent_start_local_method, NULL);
}

const struct command vm_commands[] = {
    {.name = "VM.version",
     .description = "Print the versions of the VM and the JDK.",
     .impact = "Low",
     .run = print_version},
    {.name = "VM.command_line",
     .description = "Print the command line that started the VM.",
     .impact = "Low",
     .run = print_command_line},
    {.name = "VM.flags",
     .description = "Print the flags that were given, the collector and the heap's sizes.",
     .impact = "Low",
     .parameters = {{"-all", "Print every flag.", VALUE_IS_SWITCH}},
     .run = print_flags},
    {.name = "VM.set_flag",
     .description = "Change a manageable flag.",
     .impact = "Low",
     .controls = true,
     .parameters = {{"flag name", "The flag.", VALUE_IS_TEXT, MANDATORY},
                    {"string value", "Its new value.", VALUE_IS_TEXT, POSITIONAL}},
     .run = set_flag},
    {.name = "VM.system_properties",
     .description = "Print the system properties.",
     .impact = "Low",
     .run = print_properties},
    {.name = "VM.uptime",
     .description = "Print how long the VM has run.",
     .impact = "Low",
     .parameters = {{"-date", "Print the date first.", VALUE_IS_SWITCH}},
     .run = print_uptime},
    {.name = "VM.dynlibs",
     .description = "Print the process's libraries and other mappings.",
     .impact = "Low",
     .run = print_mappings},
    {.name = "VM.info",
     .description = "Print the VM's version, settings, heap and run-time areas.",
     .impact = "Low",
     .run = print_summary},
    {.name = "VM.native_memory",
     .description = "Print the size of the C heap. midden does not track its uses.",
     .impact = "Low",
     .parameters = {{"summary", "Has no effect.", VALUE_IS_SWITCH}, {"scale", "Has no effect.", VALUE_IS_TEXT}},
     .run = describe_native_memory},
    {.name = "System.trim_native_heap",
     .description = "Give the C heap's free memory back to the system.",
     .impact = "Low",
     .controls = true,
     .run = trim_c_heap},
    {.name = "VM.log",
     .description = "Turn logs on or off, as -Xlog does.",
     .impact = "Low",
     .controls = true,
     .parameters = {{"what", "The selections, such as gc* or gc=off.", VALUE_IS_TEXT},
                    {"output", "stdout, stderr or a file.", VALUE_IS_TEXT},
                    {"decorators", "What each line starts with.", VALUE_IS_TEXT},
                    {"output_options", "How a file is rotated.", VALUE_IS_TEXT},
                    {"disable", "Turn every log off.", VALUE_IS_SWITCH}},
     .run = configure_log},
    {.name = "ManagementAgent.start_local",
     .description = "Start the local JMX connector, which JConsole and VisualVM use.",
     .impact = "Low",
     .controls = true,
     .run = start_local_agent},
    {NULL},
};
