#include "vm/instruments/names.h"

#include "vm/base/text.h"

#include <fnmatch.h>
#include <string.h>

enum { DEEPEST_FRAME = 64 };

const char *const reference_kind_names[] = {[REFERENCE_NONE] = "strong",
                                            [REFERENCE_SOFT] = "soft",
                                            [REFERENCE_WEAK] = "weak",
                                            [REFERENCE_FINAL] = "final",
                                            [REFERENCE_PHANTOM] = "phantom"};

/* Before the modules are defined, the JDK's classes are known by their loader. */
bool class_is_the_programs(const struct class *class) {
    if (class->file == NULL || class->is_of_boot_loader || class->is_magic_accessor)
        return false;
    const char *module = class_module_name(class);
    return module == NULL || (text_after(module, "java.") == NULL && text_after(module, "jdk.") == NULL);
}

bool method_is_the_programs(const struct method *method) {
    return method->info != NULL && method->info->code != NULL && !method->holder->is_hidden &&
           class_is_the_programs(method->holder);
}

bool class_name_matches(const char *patterns, const char *name) {
    SCOPED_FREE char *list = text_replace(text_format("%s", patterns), '/', '.');
    SCOPED_FREE char *dotted = text_replace(text_format("%s", name), '/', '.');
    for (char *rest = list; rest != NULL;)
        if (fnmatch(strsep(&rest, ", "), dotted, 0) == 0)
            return true;
    return false;
}

struct frame_cursor frame_to_blame(const struct thread *thread) {
    struct frame_cursor frame = frames_begin(thread), innermost = {0};
    for (unsigned depth = 0; depth < DEEPEST_FRAME && frames_next(&frame); depth++) {
        if (method_is_the_programs(frame.method))
            return frame;
        if (innermost.method == NULL && frame.method->info != NULL)
            innermost = frame;
    }
    return innermost;
}

char *class_source_name(const char *internal_name) {
    return *internal_name == '[' ? descriptor_source_name(internal_name)
                                 : text_replace(text_format("%s", internal_name), '/', '.');
}
