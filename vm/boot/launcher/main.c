/* The `midden` command: the JDK's own launcher library, pointed at this VM, so that it takes all that `java` takes. */
#include "vm/base/build.h"
#include "vm/base/files.h"
#include "vm/base/java_command.h"
#include "vm/base/memory.h"
#include "vm/base/relaunch.h"
#include "vm/boot/address_space.h"
#include "vm/boot/arguments.h"
#include "vm/boot/java_home.h"
#include "vm/boot/second_start.h"
#include "vm/library/release.h"

#include <dlfcn.h>
#include <jni.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char usage[] =
    "midden " MIDDEN_VERSION ": a Java virtual machine for studying garbage collectors\n"
    "\n"
    "Usage: midden [OPTIONS] CLASS [ARGUMENTS]\n"
    "       midden [OPTIONS] -jar FILE.jar [ARGUMENTS]\n"
    "       midden [OPTIONS] -m MODULE[/CLASS] [ARGUMENTS]\n"
    "       midden [OPTIONS] FILE.java [ARGUMENTS]\n"
    "\n"
    "It takes the options of `java`, with the same meaning; `midden -help` lists them. The main ones for a study:\n"
    "\n"
    "  -XX:GC=NAME|PATH     the collector, installed or built elsewhere\n"
    "  -Xms, -Xmx, -Xmn     the heap's first size, its greatest, and the young generation's, as in -Xmx64m\n"
    "  -Xlog:gc             print a line for each pause\n"
    "  -XX:GCEvents=FILE    record every event, as JSON Lines\n"
    "  -XX:+GCCensus        account for every byte of the heap after each collection\n"
    "  -XX:+VerifyGC        check the heap around every collection\n"
    "  -XX:GCStress=N       collect at every Nth allocation\n"
    "\n"
    "  -XX:GC=help          list the collectors, with their flags and policies\n"
    "  -XX:help             list the VM's own flags\n"
    "\n"
    "The class library comes from MIDDEN_JDK, else from JAVA_HOME if that is a JDK " SUPPORTED_RELEASES
    ", else from\n" MIDDEN_DEFAULT_JDK ".\n";

enum { LIBJVM_BYTES = 164 << 20 }; /* Nearly all is its tables of classes, which are touched only as they fill. */

char **midden_expanded_arguments;

static void *libjli;

static void *jli_function(const char *name) {
    void *function = dlsym(libjli, name);
    if (function == NULL)
        refuse("the JDK's launcher library is not one that midden knows: %s", dlerror());
    return function;
}

/* What the argument stands for, or NULL if only for itself. libjli's JLI_List has the shape of an argument_list. */
static const argument_list *preprocess(const char *argument) {
    const argument_list *(*function)(const char *, jboolean) = jli_function("JLI_PreprocessArg");
    return function(argument, JNI_TRUE);
}

/* Among the arguments that have been preprocessed. */
static bool has_main_class(void) {
    int (*position)(void) = jli_function("JLI_GetAppArgIndex");
    return position() >= 0;
}

/* libjli would take a byte-order mark, or UTF-16, for the name of the main class. So it reads a plain copy. */
static const argument_list *expand_file(const char *argument) {
    SCOPED_FREE char *text = file_read_text(argument, argument + 1);
    int copy = memfd_create("arguments", MFD_CLOEXEC);
    if (copy < 0 || dprintf(copy, "%s", text) < 0)
        refuse("%s: cannot copy it: %m", argument);
    SCOPED_FREE char *stand_in = text_format("@/proc/self/fd/%d", copy);
    const argument_list *spliced = preprocess(stand_in);
    close(copy);
    return spliced;
}

static bool names_file(const char *argument, const argument_list *earlier) {
    if (argument[0] != '@' || argument[1] == '@' || argument[1] == '\0' || has_main_class())
        return false;
    for (size_t i = 0; i < earlier->count; i++)
        if (strcmp(earlier->items[i], "--disable-@files") == 0)
            return false;
    return true;
}

static void add(argument_list *list, const char *argument) {
    const argument_list *spliced = names_file(argument, list) ? expand_file(argument) : preprocess(argument);
    if (spliced == NULL)
        VECTOR_PUSH(list, argument);
    for (size_t i = 0; spliced != NULL && i < spliced->count; i++)
        VECTOR_PUSH(list, spliced->items[i]);
}

static void add_variable(argument_list *list, const char *name) {
    const char *text = getenv(name);
    if (text == NULL)
        return;
    fprintf(stderr, "NOTE: Picked up %s: %s\n", name, text);
    argument_list words = arguments_split(text, name);
    for (size_t i = 0; i < words.count; i++)
        add(list, words.items[i]);
    VECTOR_FREE(&words);
    if (has_main_class())
        refuse("%s may hold only options; name the program on the command line", name);
}

/* Splices in JDK_JAVA_OPTIONS and @argfiles. */
static argument_list expand(int count, char **arguments) {
    void (*begin)(jboolean, jboolean) = jli_function("JLI_InitArgProcessing");
    begin(JNI_FALSE, JNI_FALSE);
    argument_list list = {0};
    VECTOR_PUSH(&list, arguments[0]);
    add_variable(&list, "JDK_JAVA_OPTIONS");
    for (int i = 1; i < count; i++)
        add(&list, arguments[i]);
    return list;
}

/* libjli obeys the last option that selects a VM, such as -server, so ours goes where its search for them ends. */
static void select_vm(argument_list *list, char *option) {
    size_t position = 1;
    while (position < list->count && list->items[position][0] == '-') {
        bool has_value = java_option_takes_value(list->items[position]);
        if (has_value && position + 1 == list->count)
            refuse("%s needs a value", list->items[position]);
        position += 1 + has_value;
    }
    VECTOR_PUSH(list, NULL);
    memmove(&list->items[position + 1], &list->items[position], (list->count - position - 1) * sizeof *list->items);
    list->items[position] = option;
}

/* glibc grows a thread's arena with a system call for each page, unless the arena starts with room. Setting that stops
 * it from raising its threshold for mapping blocks, so that is set too. */
static void tune_malloc(void) {
    mallopt(M_TOP_PAD, MALLOC_ROOM_BYTES);
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    address_space_limit_arenas();
}

/* It asks for a thread dump, but would kill the process before the VM has a handler. */
static void postpone_sigquit(void) {
    sigset_t quit;
    sigemptyset(&quit);
    sigaddset(&quit, SIGQUIT);
    sigprocmask(SIG_BLOCK, &quit, NULL);
}

int main(int count, char **arguments) {
    postpone_sigquit();
    if (count == 1 || strcmp(arguments[1], "--help") == 0 || strcmp(arguments[1], "-h") == 0) {
        fputs(usage, count == 1 ? stderr : stdout);
        return count == 1;
    }
    const char *java_home = java_home_choose();
    const char *version = java_home_check(java_home);
    address_space_check(java_home, 0, LIBJVM_BYTES);
    tune_malloc();
    libjli = dlopen(text_format("%s/lib/libjli.so", java_home), RTLD_NOW);
    if (libjli == NULL)
        refuse("cannot load the JDK's launcher library: %s", dlerror());

    char *folder = text_format("%s/" MIDDEN_LIBRARY_DIR, folder_above("/proc/self/exe", 2));
    /* libjli would report a failure in its own words, and exit with 6. */
    if (dlopen(text_format("%s/libjvm.so", folder), RTLD_NOW | RTLD_GLOBAL) == NULL)
        refuse("cannot load the VM: %s", dlerror());
    if (getenv(RELAUNCH_VARIABLE) == NULL) {
        argument_list list = expand(count, arguments);
        select_vm(&list, text_format("-XXaltjvm=%s", folder));
        count = (int)list.count;
        VECTOR_PUSH(&list, NULL);
        arguments = (char **)list.items;
    }
    midden_expanded_arguments = arguments;

    int (*launch)(int, char **, int, const char **, int, const char **, const char *full_version,
                  const char *dot_version, const char *program, const char *launcher, jboolean has_java_arguments,
                  jboolean expands_wildcards, jboolean is_javaw, jint ergonomics) = jli_function("JLI_Launch");
    return launch(count, arguments, 0, NULL, 0, NULL, version, "0.0", "midden", "midden", JNI_FALSE, JNI_TRUE,
                  JNI_FALSE, 0);
}
