/* Files that the user names in options. `option` opens each refusal. */
#ifndef VM_BASE_FILES_H
#define VM_BASE_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Writes all of a record or, where the file can be cut, none. It adds the record's length to `size_bytes`.
 * False, with errno set, on failure. */
bool file_append_whole(int file, const char *record, size_t record_bytes, off_t *size_bytes);

/* False, with errno set, if the file could not be written. */
bool file_is_creatable(const char *path);
/* For a file that is written only at the end, or when something has gone wrong: refuses now a path whose folder cannot
 * take it. */
void file_check_creatable(const char *option, const char *path);
/* A text file as editors save it, in UTF-8 or UTF-16 with a byte-order mark or as it is without one. For free(). */
char *file_read_text(const char *option, const char *path);

#endif
