/* Finding the methods that rows/intrinsics.h names. */
#include "vm/library/intrinsics.h"

#include "vm/base/fatal.h"
#include "vm/library/release.h"

#include <string.h>

_Static_assert(INTRINSIC_LIMIT <= UINT8_MAX, "`struct method` keeps an intrinsic in a byte");

#define AS_ROW(unused, id, releases, class_name, names, descriptor) \
    [INTRINSIC_##id] = {releases, class_name, names, descriptor},
static const struct row {
    enum releases releases;
    const char *class_name, *names, *descriptor;
} rows[] = {INTRINSICS(AS_ROW, )};

/* A list of rows for each class name. Neither changes after start-up. */
static struct map first_rows;
static const struct row *next_rows[INTRINSIC_LIMIT];

void intrinsics_initialize(void) {
    for (enum intrinsic id = INTRINSIC_NONE + 1; id < INTRINSIC_LIMIT; id++) {
        if (!release_is_among(rows[id].releases))
            continue;
        const struct symbol *name = symbol_of(rows[id].class_name);
        next_rows[id] = map_get(&first_rows, name);
        map_put(&first_rows, name, (void *)&rows[id]);
    }
}

/* A method that is missing is passed over: an update of the JDK may drop a private one, and that only costs speed. */
void intrinsics_mark(struct class *class) {
    for (const struct row *row = map_get(&first_rows, class->name); row != NULL; row = next_rows[row - rows]) {
        SCOPED_SYMBOL descriptor = symbol_of(row->descriptor);
        for (const char *text = row->names; *text != '\0'; text += *text == ' ') {
            SCOPED_SYMBOL name = symbol_intern(text, strcspn(text, " "));
            struct method *method = class_find_method(class, name, descriptor);
            if (method != NULL)
                method->intrinsic = (uint8_t)(row - rows);
            text += name->length;
        }
    }
}
