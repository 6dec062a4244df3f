#include "vm/library/annotations.h"

#include "vm/base/fatal.h"
#include "vm/classfile/classfile.h"

#include <string.h>

#define ROW(descriptor, hint) \
    { descriptor, sizeof descriptor - 1, hint }

/* A release that lacks an annotation never uses it, so these rows need no releases. */
static const struct {
    const char *descriptor;
    size_t length;
    enum member_hint hint;
} rows[] = {
    ROW("Ljdk/internal/reflect/CallerSensitive;", HINT_CALLER_SENSITIVE),
    ROW("Ljdk/internal/vm/annotation/Hidden;", HINT_HIDDEN),
    ROW("Ljdk/internal/vm/annotation/ForceInline;", HINT_FORCE_INLINE),
    ROW("Ljdk/internal/vm/annotation/DontInline;", HINT_DONT_INLINE),
    ROW("Ljdk/internal/vm/annotation/Stable;", HINT_STABLE),
    ROW("Ljdk/internal/vm/annotation/ReservedStackAccess;", HINT_RESERVED_STACK),
    ROW("Ljdk/internal/vm/annotation/ChangesCurrentThread;", HINT_CHANGES_CURRENT_THREAD),
    ROW("Ljdk/internal/misc/ScopedMemoryAccess$Scoped;", HINT_SCOPED),
    ROW("Ljava/lang/invoke/LambdaForm$Compiled;", HINT_LAMBDA_FORM),
};

unsigned annotation_hint(const struct symbol *descriptor) {
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (descriptor->length == rows[i].length && strcmp(descriptor->text, rows[i].descriptor) == 0)
            return rows[i].hint;
    return 0;
}
