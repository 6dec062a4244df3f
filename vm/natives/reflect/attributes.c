/* A class file's attributes as reflection reads them. */
#include "vm/natives/reflect/attributes.h"

#include "vm/runtime/exceptions.h"
#include "vm/runtime/objects.h"
#include "vm/runtime/strings.h"

struct object *attribute_bytes(struct thread *self, struct span attribute) {
    return attribute.bytes == NULL ? NULL : byte_array_from(self, attribute.bytes, attribute.length);
}

struct object *attribute_string(struct thread *self, const struct symbol *text) {
    return text == NULL ? NULL : string_intern_symbol(self, text);
}

bool pool_check_index(struct thread *self, const struct classfile *file, int32_t index, uint32_t tag_set) {
    if (index <= 0 || index >= file->constant_count)
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "Constant pool index out of bounds");
    else if (!(tag_set & TAG_BIT(file->tags[index])))
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "Wrong type at constant pool index");
    return !exception_pending(self);
}
