/* Finding a command, reading its arguments, and `help`. */
#include "vm/natives/tools/commands.h"

#include "vm/base/flags.h"
#include "vm/base/text.h"
#include "vm/base/vector.h"
#include "vm/runtime/exceptions.h"

#include <string.h>

static void help(struct thread *self, const struct invocation *invocation);

static const struct command help_commands[] = {
    {.name = "help",
     .description = "List the commands, or describe one.",
     .impact = "Low",
     .parameters = {{"command name", "The command to describe.", VALUE_IS_TEXT, POSITIONAL},
                    {"-all", "Describe every command.", VALUE_IS_SWITCH}},
     .run = help},
    {NULL},
};

static VECTOR(const struct command *) sorted;

static int by_name(const void *left, const void *right) {
    return strcmp((*(const struct command *const *)left)->name, (*(const struct command *const *)right)->name);
}

static void sort_commands(void) {
    static const struct command *const tables[] = {heap_commands, class_commands, thread_commands, vm_commands,
                                                   help_commands};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct command *command = tables[i]; command->name != NULL; command++)
            if (command->provider == NULL || known_class_name(command->provider) != NULL)
                VECTOR_PUSH(&sorted, command);
    qsort(sorted.items, sorted.count, sizeof *sorted.items, by_name);
}

const struct command *command_at(size_t position) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, sort_commands);
    return position < sorted.count ? sorted.items[position] : NULL;
}

const struct command *command_named(const char *name) {
    size_t i = 0;
    while (command_at(i) != NULL && strcmp(command_at(i)->name, name) != 0)
        i++;
    return command_at(i);
}

/* NULL if it has thrown. */
static const struct command *require_command(struct thread *self, const char *name) {
    if (command_named(name) != NULL)
        return command_named(name);
    const char *nearest = NULL;
    for (size_t i = 0; command_at(i) != NULL; i++)
        nearest = name_nearer(nearest, command_at(i)->name, name);
    SCOPED_FREE char *suggestion = name_suggestion(nearest);
    throw_new(self, EXC_ILLEGAL_ARGUMENT, "Unknown diagnostic command '%s'%s `help` lists them", name, suggestion);
    return NULL;
}

size_t command_parameter_count(const struct command *command) {
    size_t count = 0;
    while (count < PARAMETERS_MAX && command->parameters[count].name != NULL)
        count++;
    return count;
}

const char *parameter_type_name(const struct parameter *parameter) {
    return parameter->type == VALUE_IS_SWITCH ? "BOOLEAN" : parameter->type == VALUE_IS_WHOLE ? "INT" : "STRING";
}

const char *invocation_text(const struct invocation *invocation, const char *name, const char *fallback) {
    size_t i = 0;
    while (strcmp(invocation->command->parameters[i].name, name) != 0)
        i++;
    ASSERT(i < command_parameter_count(invocation->command));
    return invocation->values[i] != NULL ? invocation->values[i] : fallback;
}

bool invocation_is_on(const struct invocation *invocation, const char *name) {
    return strcmp(invocation_text(invocation, name, "false"), "true") == 0;
}

static void store_value(struct invocation *invocation, size_t position, const char *text) {
    const struct parameter *parameter = &invocation->command->parameters[position];
    if (parameter->type == VALUE_IS_WHOLE && !size_parse(text, &(uint64_t){0}))
        refuse("%s is a whole number, not '%s'", parameter->name, text);
    invocation->values[position] = parameter->type == VALUE_IS_SWITCH ? flag_switch_value(parameter->name, text) : text;
}

/* A word is NAME=VALUE, or the name of a switch, or else the next positional value. */
static void take_word(struct invocation *invocation, const char *word) {
    const struct command *command = invocation->command;
    size_t count = command_parameter_count(command);
    for (size_t i = 0; i < count; i++) {
        const char *rest = text_after(word, command->parameters[i].name);
        if (rest != NULL && (*rest == '=' || (*rest == '\0' && command->parameters[i].type == VALUE_IS_SWITCH))) {
            store_value(invocation, i, *rest == '=' ? rest + 1 : "true");
            return;
        }
    }
    for (size_t i = 0; i < count && *word != '-'; i++) {
        if (command->parameters[i].use != NAMED && invocation->values[i] == NULL) {
            store_value(invocation, i, word);
            return;
        }
    }
    refuse("Unknown argument '%s'; see `help %s`", word, command->name);
}

struct parse {
    struct invocation *invocation;
    const char *const *words;
};

static void parse_arguments(void *context) {
    const struct parse *parse = context;
    const struct command *command = parse->invocation->command;
    for (const char *const *word = parse->words; *word != NULL; word++)
        take_word(parse->invocation, *word);
    for (size_t i = 0; i < command_parameter_count(command); i++)
        if (command->parameters[i].use == MANDATORY && parse->invocation->values[i] == NULL)
            refuse("The argument '%s' is mandatory; see `help %s`", command->parameters[i].name, command->name);
}

void command_run_words(struct thread *self, const char *const *words, enum flag_origin origin, FILE *out) {
    struct invocation invocation = {.command = require_command(self, words[0]), .origin = origin, .out = out};
    if (invocation.command == NULL)
        return;
    SCOPED_FREE char *problem = refusal_of(parse_arguments, &(struct parse){&invocation, words + 1});
    if (problem != NULL)
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "%s", problem);
    else
        invocation.command->run(self, &invocation);
}

void command_run_line(struct thread *self, const char *line, enum flag_origin origin, FILE *out) {
    SCOPED_FREE char *storage = text_format("%s", line);
    word_list words = {0};
    char open_quote = text_split(storage, &words);
    VECTOR_PUSH(&words, NULL);
    if (open_quote != '\0')
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "the command has a %c that is never closed", open_quote);
    else if (words.items[0] != NULL)
        command_run_words(self, words.items, origin, out);
    VECTOR_FREE(&words);
}

static void describe(const struct command *command, FILE *out) {
    size_t count = command_parameter_count(command);
    fprintf(out, "%s\n%s\n\nImpact: %s\n\nSyntax: %s", command->name, command->description, command->impact,
            command->name);
    for (const struct parameter *parameter = command->parameters; parameter < command->parameters + count;
         parameter++) {
        if (parameter->use == NAMED)
            fprintf(out, parameter->type == VALUE_IS_SWITCH ? " [%s]" : " [%s=VALUE]", parameter->name);
        else
            fprintf(out, parameter->use == MANDATORY ? " <%s>" : " [<%s>]", parameter->name);
    }
    fputc('\n', out);
    for (const struct parameter *parameter = command->parameters; parameter < command->parameters + count; parameter++)
        fprintf(out, "\t%s : %s (%s)\n", parameter->name, parameter->description, parameter_type_name(parameter));
}

static void help(struct thread *self, const struct invocation *invocation) {
    const char *name = invocation_text(invocation, "command name", NULL);
    if (name != NULL) {
        const struct command *command = require_command(self, name);
        if (command != NULL)
            describe(command, invocation->out);
        return;
    }
    fputs("The following commands are available:\n", invocation->out);
    for (size_t i = 0; command_at(i) != NULL; i++) {
        fprintf(invocation->out, "%s\n", command_at(i)->name);
        if (invocation_is_on(invocation, "-all"))
            fprintf(invocation->out, "\t%s\n", command_at(i)->description);
    }
    fputs("\nFor more information about a specific command use 'help <command>'.\n", invocation->out);
}
