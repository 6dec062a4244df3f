/* The parts of the library whose final fields are never written again, in any way that matters to a reader. */
#include "vm/library/fields.h"

#include "vm/base/fatal.h"
#include "vm/base/text.h"

static const char *const trusted_prefixes[] = {
    "java/lang/invoke/",
    "sun/invoke/",
    "jdk/internal/foreign/",
    "jdk/internal/reflect/",
    "java/util/concurrent/atomic/AtomicIntegerFieldUpdater",
    "java/util/concurrent/atomic/AtomicLongFieldUpdater",
    "java/util/concurrent/atomic/AtomicReferenceFieldUpdater",
};

static bool trusts_its_finals(const struct class *class) {
    if (class->loader != known.object_class->loader)
        return false;
    for (size_t i = 0; i < COUNT_OF(known.boxes); i++)
        if (class == known.boxes[i])
            return true;
    for (size_t i = 0; i < COUNT_OF(trusted_prefixes); i++)
        if (text_after(class->name->text, trusted_prefixes[i]) != NULL)
            return true;
    return class == known.string_class;
}

/* System.in, out and err are final, but have setters (JLS 17.5.4). CallSite.target is final, and is what changes. */
bool field_never_changes(const struct field *field) {
    if (!(field->access & ACC_FINAL) || field->holder == known.system_class || field->holder == known.call_site_class)
        return false;
    return field_is_trusted_final(field) || trusts_its_finals(field->holder);
}
