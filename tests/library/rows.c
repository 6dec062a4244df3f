/* Prints the rows of vm/library that hold for a release, one member to a line, for CheckRows.java.
 *     library_rows VERSION */
#include "vm/library/known.h"
#include "vm/library/rows/changes.h"
#include "vm/library/rows/intrinsics.h"

#include <stdio.h>
#include <string.h>

static void print_members(const char *kind, const char *class_name, const char *names, const char *descriptor,
                          enum releases releases) {
    if (release_is_among(releases) && releases != SOME_UPDATES)
        printf("%s %s %s %s\n", kind, class_name, descriptor, names);
}

static void print_known(struct class **entry) {
    const char *name = known_class_name(entry);
    if (name == NULL)
        return;
    print_members("class", name, "-", "-", ALL);
    for (const struct known_member **member = known_class_named(symbol_of(name))->members; *member != NULL; member++)
        if (!known_member_is_injected(*member))
            print_members((*member)->method != NULL ? "method" : "field", name, (*member)->name,
                          (*member)->method != NULL ? (*member)->descriptor : "-", ALL);
}

#define SKIP(...)
#define AS_KNOWN(id, ...) print_known(&known.id##_class);
#define AS_INTRINSIC(unused, id, releases, class_name, names, descriptor) \
    print_members("method", class_name, names, descriptor, releases);
#define AS_NATIVE(function, ...) {__VA_ARGS__},

int main(int count, char **arguments) {
    if (count != 2 || (jdk_release = release_of_version(arguments[1])) == NULL)
        return 2;
    known_initialize();
    JDK_TABLE(AS_KNOWN, SKIP, SKIP, SKIP)
    INTRINSICS(AS_INTRINSIC, )
    static const struct {
        const char *class_name, *names;
        enum releases releases;
    } natives[] = {NATIVES(AS_NATIVE)};
    for (size_t i = 0; i < sizeof natives / sizeof *natives; i++)
        print_members("native", natives[i].class_name, natives[i].names, "-", natives[i].releases);
    return 0;
}
