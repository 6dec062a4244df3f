/* Assignability, and the wording of a rejection. The first line of a message is HotSpot's. */
#include "vm/loader/verifying/checker.h"

#include "vm/base/memory.h"
#include "vm/classfile/specified_names.h"

static void set_message(struct checker *checker, char *message) {
    free(checker->message);
    checker->message = message;
}

bool checker_reject(struct checker *checker, const char *format, ...) {
    if (checker->verdict != VERDICT_SOUND)
        return false;
    va_list arguments;
    va_start(arguments, format);
    SCOPED_FREE char *fault = text_format_v(format, arguments);
    va_end(arguments);
    const struct method_info *method = checker->method;
    unsigned opcode = checker->bci < method->code_length ? method->code[checker->bci] : OPCODE_LIMIT;
    checker->verdict = VERDICT_UNSOUND;
    set_message(checker,
                text_format("%s\nException Details:\n  Location:\n    %s.%s%s @%u: %s\n", fault,
                            checker->host->class_name->text, method->member.name->text, method->member.descriptor->text,
                            checker->bci, opcode < OPCODE_LIMIT ? opcode_infos[opcode].name : "<illegal>"));
    return false;
}

bool checker_reject_format(struct checker *checker, enum verdict verdict, const char *format, ...) {
    if (checker->verdict != VERDICT_SOUND)
        return false;
    va_list arguments;
    va_start(arguments, format);
    SCOPED_FREE char *fault = text_format_v(format, arguments);
    va_end(arguments);
    const struct member_info *member = &checker->method->member;
    checker->verdict = verdict;
    set_message(checker, text_format("%s in method '%s.%s%s'", fault, checker->host->class_name->text,
                                     member->name->text, member->descriptor->text));
    return false;
}

static char *describe(vtype type) {
    static const char *const names[] = {
        "top",           "integer", "float", "double", "long", "null", "uninitializedThis", "half of a long or double",
        "reference type"};
    if (vtype_is_named(type))
        return text_format("'%.*s'", (int)vtype_name(type).length, vtype_name(type).text);
    return vtype_is_new_object(type) ? text_format("uninitialized %u", (unsigned)(type - VTYPE_UNINITIALIZED))
                                     : text_format("%s", names[type]);
}

bool checker_explain(struct checker *checker, const char *place, unsigned slot, vtype found, vtype wanted) {
    if (checker->verdict != VERDICT_UNSOUND)
        return false;
    SCOPED_FREE char *found_text = describe(found);
    SCOPED_FREE char *wanted_text = describe(wanted);
    set_message(checker, text_format("%s  Reason:\n    Type %s (current frame, %s[%u]) is not assignable to %s\n",
                                     checker->message, found_text, place, slot, wanted_text));
    return false;
}

bool checker_is_yes(struct checker *checker, enum answer answer) {
    if (answer == ANSWER_FAILED)
        checker->verdict = VERDICT_HOST_FAILED;
    return answer == ANSWER_YES;
}

static bool is_array_assignable(struct checker *checker, vtype from, vtype to) {
    if (!vtype_is_array(from))
        return false;
    vtype from_component = vtype_component(from), to_component = vtype_component(to);
    return vtype_is_named(from_component) && vtype_is_named(to_component) &&
           is_assignable(checker, from_component, to_component);
}

/* Any class passes for any interface, since invokeinterface checks again; then `from` need not be loaded. */
bool checker_search_supertypes(struct checker *checker, vtype from, vtype to) {
    if (!vtype_is_named(to))
        return to == VTYPE_TOP || (to == VTYPE_ANY_REFERENCE && vtype_is_reference(from));
    if (!vtype_is_named(from))
        return from == VTYPE_NULL;
    if (vtype_equals(to, VTYPE_OBJECT) || vtype_equals(from, to))
        return true;
    if (vtype_is_array(to))
        return is_array_assignable(checker, from, to);
    struct verifier_host *host = checker->host;
    if (checker_is_yes(checker, host->is_interface(host, vtype_name(to))))
        return !vtype_is_array(from) || vtype_equals(to, VTYPE_LITERAL(CLONEABLE_CLASS)) ||
               vtype_equals(to, VTYPE_LITERAL(SERIALIZABLE_CLASS));
    return checker->verdict == VERDICT_SOUND && !vtype_is_array(from) &&
           checker_is_yes(checker, host->is_subclass(host, vtype_name(from), vtype_name(to)));
}
