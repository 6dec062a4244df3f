/* The VM's arguments cross the exec in a file in memory, each ending in a zero byte as in /proc/self/cmdline. */
#include "vm/boot/second_start.h"

#include "vm/base/relaunch.h"
#include "vm/base/text.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

static const char descriptor_variable[] = "MIDDEN_RELAUNCHED_WITH_ARGUMENTS";

/* Closes the file. */
static argument_list read_arguments(FILE *file) {
    if (file == NULL)
        refuse("cannot read the arguments to start again with: %m");
    argument_list list = {0};
    SCOPED_FREE char *argument = NULL;
    for (size_t capacity = 0; getdelim(&argument, &capacity, '\0', file) > 0;)
        VECTOR_PUSH(&list, text_format("%s", argument));
    fclose(file);
    return list;
}

static void save_arguments(const argument_list *arguments) {
    FILE *file = fdopen(memfd_create("arguments", 0), "w");
    for (size_t i = 0; file != NULL && i < arguments->count; i++)
        fwrite(arguments->items[i], 1, strlen(arguments->items[i]) + 1, file);
    if (file == NULL || ferror(file) || fseek(file, 0, SEEK_SET) != 0)
        refuse("cannot save the arguments to start again with: %m");
    setenv(descriptor_variable, text_format("%d", fileno(file)), true);
}

argument_list second_start_arguments(void) {
    const char *descriptor = getenv(descriptor_variable);
    argument_list list = read_arguments(fdopen(descriptor == NULL ? -1 : (int)strtol(descriptor, NULL, 10), "r"));
    unsetenv(descriptor_variable);
    return list;
}

/* What follows the main class is the program's own, and is left unread. */
static bool is_for_program(const char *word, const argument_list *arguments) {
    for (size_t i = 0; i < arguments->count; i++)
        if (text_after(arguments->items[i], "-Dsun.java.command=") != NULL && strstr(arguments->items[i], word) != NULL)
            return true;
    return false;
}

/* The JDK's own `java` keeps no copy of an @argfile, which may have held the main class or the choice of VM. */
static void refuse_spent_files(argument_list words, const argument_list *arguments) {
    for (size_t i = 0; i < words.count; i++) {
        const char *path = text_after(words.items[i], "@");
        struct stat status;
        if (path != NULL && stat(path, &status) == 0 && S_ISFIFO(status.st_mode) &&
            !is_for_program(words.items[i], arguments))
            refuse("@%s is a pipe, and `java` has to start again and read it twice; use a file, or `midden`", path);
    }
}

static char ***find_expanded_arguments(void) {
    return dlsym(RTLD_DEFAULT, "midden_expanded_arguments");
}

bool launcher_is_midden(void) {
    return find_expanded_arguments() != NULL;
}

char **second_start_command_line(const argument_list *arguments) {
    char ***expanded = find_expanded_arguments();
    if (expanded != NULL)
        return *expanded;
    const char *variable = getenv("JDK_JAVA_OPTIONS");
    if (variable != NULL)
        refuse_spent_files(arguments_split(variable, "JDK_JAVA_OPTIONS"), arguments);
    argument_list typed = read_arguments(fopen("/proc/self/cmdline", "re"));
    refuse_spent_files(typed, arguments);
    VECTOR_PUSH(&typed, NULL);
    return (char **)typed.items;
}

void second_start_begin(const argument_list *arguments) {
    save_arguments(arguments);
    relaunch(second_start_command_line(arguments));
}
