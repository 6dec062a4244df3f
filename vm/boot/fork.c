/* Both sides of handing the VM down to a child process. */
#include "vm/boot/fork.h"

#include "vm/base/java_command.h"
#include "vm/base/relaunch.h"
#include "vm/base/text.h"
#include "vm/boot/java_home.h"
#include "vm/boot/second_start.h"
#include "vm/natives/process/children.h"

#include <dlfcn.h>
#include <string.h>

/* It ends the folder's name when midden, not the user, has set the variable. */
static const char inherited_mark[] = "/.";

void fork_prepare_children(const char *java_home, bool is_launched) {
    Dl_info library;
    CHECK(dladdr(inherited_mark, &library) != 0);
    SCOPED_FREE char *folder = folder_above(library.dli_fname, 1);
    const char *present = getenv(ALTERNATE_VM_VARIABLE);
    if (present != NULL && strchr(present, '/') == NULL) /* such as "server": the user wants HotSpot in the children */
        return;
    char *value = text_format("%s%s", folder, inherited_mark);
    if (is_launched)
        setenv(ALTERNATE_VM_VARIABLE, value, true);
    children_run_on(value, java_home);
}

/* An option that needs agents, the flight recorder or class-data sharing, or NULL. */
static const char *unsupported_option(const argument_list *arguments) {
    static const char *const prefixes[] = {
        "-javaagent:", "-agentlib:", "-agentpath:", "-Xrun", "-Xshare:dump", "-XX:StartFlightRecording"};
    for (size_t i = 0; i < arguments->count; i++)
        for (size_t j = 0; j < COUNT_OF(prefixes); j++)
            if (text_after(arguments->items[i], prefixes[j]) != NULL)
                return arguments->items[i];
    return NULL;
}

static bool is_inherited(const char *value) {
    const char *last_slash = strrchr(value, '/');
    return last_slash != NULL && strcmp(last_slash, inherited_mark) == 0;
}

static bool names_collector(const argument_list *arguments) {
    for (size_t i = 0; i < arguments->count; i++)
        if (text_after(arguments->items[i], "-XX:GC=") != NULL)
            return true;
    return false;
}

/* -XXaltjvm, which `midden` adds too, names this VM whatever the variable says. */
static bool names_vm(char **words) {
    for (; *words != NULL; words++)
        if (strstr(*words, "-XXaltjvm=") != NULL)
            return true;
    return false;
}

void fork_leave_if_unsupported(const char *java_home, const argument_list *arguments) {
    const char *value = getenv(ALTERNATE_VM_VARIABLE);
    if (value == NULL)
        return;
    bool is_supported = java_home_is_supported(java_home);
    const char *option = is_inherited(value) ? unsupported_option(arguments) : NULL;
    if (is_supported && option == NULL)
        return;
    char **words = second_start_command_line(arguments);
    if (names_vm(words))
        return;
    /* A program that starts another release of Java does not expect midden, and needs no warning. */
    if (is_supported)
        warning("this process runs on the JDK's own VM, because midden cannot do %s", option);
    else if (!is_inherited(value))
        warning("this process runs on the JDK's own VM, because midden does not support the JDK in %s", java_home);
    if (names_collector(arguments)) { /* The parent's flags have come along. */
        const char *last = getenv("_JAVA_OPTIONS");
        setenv("_JAVA_OPTIONS", text_format("%s -XX:+IgnoreUnrecognizedVMOptions", last == NULL ? "" : last), true);
    }
    unsetenv(ALTERNATE_VM_VARIABLE);
    process_replace(words);
}
