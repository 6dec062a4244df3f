/* java.lang.invoke.MemberName: the class library's symbolic reference to a field or a method, resolved by the VM. */
#ifndef VM_LOADER_CALL_SITES_MEMBER_NAMES_H
#define VM_LOADER_CALL_SITES_MEMBER_NAMES_H

#include "vm/classfile/handle_kind.h"
#include "vm/classfile/opcodes.h"
#include "vm/heap/access.h"
#include "vm/library/known.h"
#include "vm/thread/thread.h"

/* The instruction that a handle of a method's kind behaves as. */
enum opcode handle_kind_opcode(enum handle_kind kind);
enum handle_kind member_name_kind(struct object *member);

/* A method's modifiers and what its annotations say, as the library's flags. */
int32_t member_flags_of(const struct method *method);

/* NULL until resolved. */
static inline struct method *member_name_method(struct object *member) {
    return FIELD_AT(struct method *, member, known.member_name_target_offset);
}

static inline struct field *member_name_field(struct object *member) {
    return FIELD_AT(struct field *, member, known.member_name_target_offset);
}

/* These set all but the name and the type, which `member_name_expand` adds when they are asked for. */
void member_name_set_method(struct mutator *mutator, struct object *member, struct method *method);
void member_name_set_field(struct mutator *mutator, struct object *member, struct field *field);
void member_name_expand(struct thread *self, struct handle member);
/* Stores `text` as an interned String, unless the field has a value. False if it has thrown. */
bool fill_if_null(struct thread *self, struct handle member, size_t offset_bytes, const struct symbol *text);

/* `from` may be NULL to skip the checks. A speculative failure may return false with nothing thrown. */
MUST_CHECK bool member_name_resolve(struct thread *self, struct handle member, struct class *from, bool is_speculative);

#endif
