/* Options in a variable or a file are split at white space, which either kind of quote protects. */
#include "vm/boot/arguments.h"

#include "vm/base/embedder.h"
#include "vm/base/files.h"
#include "vm/base/text.h"

#include <stdio.h>
#include <string.h>

static const char first_variable[] = "JAVA_TOOL_OPTIONS", last_variable[] = "_JAVA_OPTIONS";

argument_list arguments_split(const char *text, const char *source) {
    argument_list words = {0};
    char quote = text_split(text_format("%s", text), &words);
    if (quote != '\0')
        refuse("%s has a %c that is never closed", source, quote);
    return words;
}

/* The file of -XX:Flags has flags without their "-XX:", and comments from # to the end of the line. */
static void add_flags_file(argument_list *list, const char *argument, const char *path) {
    SCOPED_FREE char *text = file_read_text(argument, path);
    for (char *rest = text; rest != NULL;) {
        char *line = strsep(&rest, "\n");
        argument_list words = arguments_split(strsep(&line, "#"), path);
        for (size_t i = 0; i < words.count; i++)
            VECTOR_PUSH(list, text_format("-XX:%s", words.items[i]));
        VECTOR_FREE(&words);
    }
}

static void add(argument_list *list, const char *argument) {
    const char *path = text_after(argument, "-XX:Flags=");
    if (path != NULL) {
        add_flags_file(list, argument, path);
        return;
    }
    path = text_after(argument, "-XX:VMOptionsFile=");
    if (path == NULL) {
        VECTOR_PUSH(list, argument);
        return;
    }
    SCOPED_FREE char *text = file_read_text(argument, path);
    argument_list words = arguments_split(text, path);
    for (size_t i = 0; i < words.count; i++)
        VECTOR_PUSH(list, words.items[i]);
    VECTOR_FREE(&words);
}

static void add_variable(argument_list *list, const char *name) {
    if (getenv(name) == NULL)
        return;
    argument_list words = arguments_split(getenv(name), name);
    for (size_t i = 0; i < words.count; i++)
        add(list, words.items[i]);
    VECTOR_FREE(&words);
}

static bool take_hook(const JavaVMOption *option) {
    if (strcmp(option->optionString, "exit") == 0)
        embedder_hooks.exit = option->extraInfo;
    else if (strcmp(option->optionString, "abort") == 0)
        embedder_hooks.abort = option->extraInfo;
    else if (strcmp(option->optionString, "vfprintf") == 0)
        embedder_hooks.vfprintf = option->extraInfo;
    else
        return false;
    return true;
}

argument_list arguments_gather(const JavaVMInitArgs *given) {
    argument_list list = {0};
    add_variable(&list, first_variable);
    for (jint i = 0; i < given->nOptions; i++)
        if (!take_hook(&given->options[i]))
            add(&list, text_format("%s", given->options[i].optionString));
    add_variable(&list, last_variable);
    return list;
}

bool arguments_are_from_launcher(const JavaVMInitArgs *given) {
    for (jint i = 0; i < given->nOptions; i++)
        if (strcmp(given->options[i].optionString, "-Dsun.java.launcher=SUN_STANDARD") == 0)
            return true;
    return false;
}

static void announce(const char *variable) {
    if (getenv(variable) != NULL && *getenv(variable) != '\0')
        message_print(stderr, "Picked up %s: %s\n", variable, getenv(variable));
}

void arguments_announce(void) {
    announce(first_variable);
    announce(last_variable);
}
