/* Small operations on C strings. */
#ifndef VM_BASE_TEXT_H
#define VM_BASE_TEXT_H

#include "vm/base/vector.h"

#include <stddef.h>

typedef VECTOR(const char *) word_list;

/* What follows `prefix`, or NULL if `text` does not start with it. */
const char *text_after(const char *text, const char *prefix);
/* In place; returns `text`. */
char *text_replace(char *text, char from, char to);
/* A copy, for free(), with `value` in place of every `mark`. */
char *text_substitute(const char *text, const char *mark, const char *value);
/* The same, with this process's number in place of "%p". */
char *text_with_process_id(const char *text);

/* Cuts `text` in place at white space, which either kind of quote protects, and adds the words to the list. Returns 0,
 * or a quote that is never closed. */
char text_split(char *text, word_list *words);

/* Edit distance, ignoring letter case, for suggesting the nearest valid name. */
size_t name_distance(const char *left, const char *right);
/* Whichever is nearer to what was typed; `best` on a tie. Start with NULL, which stays until a candidate is near enough
 * to be worth suggesting. */
const char *name_nearer(const char *best, const char *candidate, const char *typed);
/* The end of a sentence about an unknown name, for free(): a question, or only a full stop if `nearest` is NULL. */
char *name_suggestion(const char *nearest);

#endif
