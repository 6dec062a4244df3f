/* Questions about a finished translation. */
#include "vm/translate/translation.h"

#include "vm/base/fatal.h"
#include "vm/code/frames.h"
#include "vm/code/profile.h"

#define AS_TRAITS(name, traits) [INSN_##name] = traits,
const uint8_t insn_kind_traits[INSN_KIND_LIMIT] = {INSNS(AS_TRAITS)};

void translation_free(struct translation *translation) {
    VECTOR_FREE(&translation->insns);
    VECTOR_FREE(&translation->blocks);
    VECTOR_FREE(&translation->clauses);
    arena_free(&translation->arena);
}

uint32_t translation_slot_of_local(struct method *method, int32_t local) {
    struct translation translation;
    CHECK(translate(method, &translation)); /* It has a frame, so it has been translated before. */
    uint32_t slot = local == LOCAL_METHOD_LOCK ? translation.lock_slot : translation.local_slots[local];
    translation_free(&translation);
    return slot;
}

bool insn_is_ready(const struct insn *insn) {
    switch (insn->kind) {
    case INSN_constant:
        return insn->constant.class != NULL || insn->constant.position != 0;
    case INSN_get_field:
    case INSN_put_field:
    case INSN_get_static:
    case INSN_put_static:
        return insn->field != NULL;
    case INSN_new:
    case INSN_new_array:
    case INSN_new_multi:
    case INSN_cast:
    case INSN_instance_of:
        return insn->class != NULL;
    case INSN_call:
        return insn->call.method != NULL;
    default:
        return true;
    }
}

uint32_t insn_counter_count(const struct translation *translation, const struct insn *insn) {
    enum { CLASS_PROFILE_COUNTERS = sizeof(struct class_profile) / sizeof(uint32_t) };
    const uint8_t *code = translation->method->info->code;
    switch (insn->kind) {
    case INSN_loop_head:
        return 1;
    case INSN_branch:
    case INSN_switch:
        return insn_successor_count(insn);
    case INSN_cast:
    case INSN_instance_of:
        return CLASS_PROFILE_COUNTERS;
    case INSN_array_store:
        return insn->element_type == TYPE_REF ? CLASS_PROFILE_COUNTERS : 0;
    case INSN_call:
        return code != NULL && (code[insn->bci] == OP_invokevirtual || code[insn->bci] == OP_invokeinterface)
                   ? CLASS_PROFILE_COUNTERS
                   : 0;
    default:
        return 0;
    }
}

uint32_t insn_successor_count(const struct insn *insn) {
    return insn->kind == INSN_jump     ? 1
           : insn->kind == INSN_branch ? 2
           : insn->kind == INSN_switch ? insn->case_count + 1
                                       : 0;
}

uint32_t insn_successor(const struct insn *insn, uint32_t number) {
    if (insn->kind == INSN_switch)
        return number < insn->case_count ? insn->cases[number].target : insn->otherwise;
    return number == 0 ? insn->target : insn->otherwise;
}
