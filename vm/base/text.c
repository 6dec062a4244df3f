/* Small operations on C strings. */
#include "vm/base/text.h"

#include "vm/base/memory.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

const char *text_after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

char *text_replace(char *text, char from, char to) {
    for (char *letter = strchr(text, from); letter != NULL; letter = strchr(letter + 1, from))
        *letter = to;
    return text;
}

char *text_substitute(const char *text, const char *mark, const char *value) {
    const char *at = strstr(text, mark);
    if (at == NULL)
        return text_format("%s", text);
    SCOPED_FREE char *rest = text_substitute(at + strlen(mark), mark, value);
    return text_format("%.*s%s%s", (int)(at - text), text, value, rest);
}

char *text_with_process_id(const char *text) {
    SCOPED_FREE char *number = text_format("%d", getpid());
    return text_substitute(text, "%p", number);
}

char text_split(char *text, word_list *words) {
    char quote = '\0';
    while (*text != '\0') {
        if (isspace((unsigned char)*text)) {
            text++;
            continue;
        }
        char *out = text;
        VECTOR_PUSH(words, out);
        for (; *text != '\0' && (quote != '\0' || !isspace((unsigned char)*text)); text++) {
            if (*text == quote)
                quote = '\0';
            else if (quote == '\0' && (*text == '"' || *text == '\''))
                quote = *text;
            else
                *out++ = *text;
        }
        text += *text != '\0';
        *out = '\0';
    }
    return quote;
}

size_t name_distance(const char *left, const char *right) {
    size_t length = strlen(right);
    SCOPED_FREE size_t *row = memory_new((length + 1) * sizeof *row);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *left != '\0'; left++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (tolower((unsigned char)*left) != tolower((unsigned char)right[j - 1]));
            size_t shifted = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replaced < shifted ? replaced : shifted;
        }
    }
    return row[length];
}

/* A slip of the hand changes a letter or two, or a few more in a long name. */
static bool is_near(const char *candidate, const char *typed) {
    size_t distance = name_distance(candidate, typed), length = strlen(typed);
    return distance < length && (distance <= 2 || distance <= length / 5);
}

const char *name_nearer(const char *best, const char *candidate, const char *typed) {
    if (!is_near(candidate, typed))
        return best;
    return best == NULL || name_distance(candidate, typed) < name_distance(best, typed) ? candidate : best;
}

char *name_suggestion(const char *nearest) {
    return nearest == NULL ? text_format(".") : text_format("; did you mean '%s'?", nearest);
}
