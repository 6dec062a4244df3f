/* The diagnostic commands, under HotSpot's names. jcmd and the DiagnosticCommand bean both run these. */
#ifndef VM_NATIVES_TOOLS_COMMANDS_H
#define VM_NATIVES_TOOLS_COMMANDS_H

#include "vm/base/flag_catalog.h"
#include "vm/library/known.h"
#include "vm/thread/thread.h"

#include <stdio.h>

enum { PARAMETERS_MAX = 5 };

struct parameter {
    const char *name, *description;
    enum value_type type;
    enum { NAMED, POSITIONAL, MANDATORY } use; /* NAMED is written name=value; MANDATORY is positional too */
};

/* One run of a command. */
struct invocation {
    const struct command *command;
    const char *values[PARAMETERS_MAX]; /* in the order of the parameters; NULL if not given */
    enum flag_origin origin;
    FILE *out;
};

struct command {
    const char *name, *description;
    const char *impact;      /* on the running program: "Low", "Medium" or "High" */
    bool controls;           /* it changes the VM or writes files, so a security manager asks for more than "monitor" */
    struct class **provider; /* the entry of `known` that carries it out, if some releases lack that; else NULL */
    struct parameter parameters[PARAMETERS_MAX];
    void (*run)(struct thread *self, const struct invocation *invocation); /* may throw */
};

/* Each ends with a row whose name is NULL. */
extern const struct command heap_commands[], class_commands[], thread_commands[], vm_commands[];

/* All the commands, in order of name. NULL past the last. */
const struct command *command_at(size_t position);
const struct command *command_named(const char *name); /* NULL if unknown */
size_t command_parameter_count(const struct command *command);
const char *parameter_type_name(const struct parameter *parameter);

/* A command's name and its arguments. A wrong one throws IllegalArgumentException. `words` ends with NULL. */
void command_run_words(struct thread *self, const char *const *words, enum flag_origin origin, FILE *out);
/* The same, between spaces, which quotes protect. */
void command_run_line(struct thread *self, const char *line, enum flag_origin origin, FILE *out);

/* For commands: a parameter's value, which has been checked against its type. `fallback` if it was not given. */
const char *invocation_text(const struct invocation *invocation, const char *name, const char *fallback);
bool invocation_is_on(const struct invocation *invocation, const char *name);

/* Prints the byte array that a method of the library has returned, unless it has thrown. */
void reply_print(union value reply, FILE *out);
/* The same for a method of `known.vm_support_class`, which it calls. */
void properties_print(struct thread *self, struct method **serializer, FILE *out);

#endif
