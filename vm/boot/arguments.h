/* The VM's arguments, gathered from all the places that they come from. */
#ifndef VM_BOOT_ARGUMENTS_H
#define VM_BOOT_ARGUMENTS_H

#include "vm/base/text.h"

#include <jni.h>

typedef word_list argument_list;

/* The words of a variable or a file. `source` names it in a refusal. */
argument_list arguments_split(const char *text, const char *source);
/* JAVA_TOOL_OPTIONS, the caller's options and _JAVA_OPTIONS, with each -XX:VMOptionsFile replaced by what it holds. */
argument_list arguments_gather(const JavaVMInitArgs *given);
/* False if a program embeds the VM. */
bool arguments_are_from_launcher(const JavaVMInitArgs *given);
/* Says on stderr which variables were used, as HotSpot does. */
void arguments_announce(void);

#endif
