/* Any bytes are parsed or refused, and leave no symbol behind. */
#include "tests/fuzz/fuzzer.h"
#include "vm/base/fatal.h"
#include "vm/classfile/attributes.h"

static unsigned any_hint(const struct symbol *descriptor) {
    return descriptor->length % 2 == 0 ? HINT_HIDDEN : 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length_bytes) {
    const struct parse_options modes[] = {{0}, {.hint_of = any_hint, .enable_preview = true}};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        struct parse_error error = {.message = ""};
        struct classfile *file = classfile_parse(bytes, length_bytes, &modes[i], &error);
        CHECK((file == NULL) == (error.message[0] != '\0'));
        classfile_free(file);
        CHECK(symbol_count() <= ATTRIBUTE_LIMIT);
    }
    return 0;
}
