/* One pass over each method, from its stack map's frames. */
#include "vm/loader/verifying/checker.h"

static bool mark_instructions(struct checker *checker) {
    const struct method_info *method = checker->method;
    for (uint32_t bci = 0, length; bci < method->code_length; bci += length) {
        length = method->code[bci] < OPCODE_LIMIT ? opcode_infos[method->code[bci]].length_bytes : 0;
        if (length == 0)
            length = instruction_decode(method->code, method->code_length, bci).length_bytes;
        if (length == 0 || length > method->code_length - bci) {
            checker->bci = bci;
            return checker_reject(checker, "Bad instruction");
        }
        checker->marks[bci] = STARTS_INSTRUCTION;
    }
    return true;
}

static bool is_boundary(const struct checker *checker, uint32_t bci) {
    return bci == checker->method->code_length || checker_is_instruction(checker, bci);
}

static bool check_handler_table(struct checker *checker) {
    for (unsigned i = 0; i < checker->method->handler_count; i++) {
        const struct handler_info *handler = &checker->method->handlers[i];
        if (!is_boundary(checker, handler->start_bci))
            return checker_reject_format(checker, VERDICT_MALFORMED, "Illegal exception table start_pc %u",
                                         handler->start_bci);
        if (!is_boundary(checker, handler->end_bci))
            return checker_reject_format(checker, VERDICT_MALFORMED, "Illegal exception table end_pc %u",
                                         handler->end_bci);
        if (!is_boundary(checker, handler->handler_bci))
            return checker_reject_format(checker, VERDICT_MALFORMED, "Illegal exception table handler_pc %u",
                                         handler->handler_bci);
        if (!is_assignable(checker, checker_catch_type(checker, handler), VTYPE_THROWABLE))
            return checker_reject(checker, "Catch type is not a subclass of Throwable in exception handler %u",
                                  handler->handler_bci);
        checker->marks[handler->start_bci] |= STARTS_TRY;
    }
    return true;
}

static bool check_variable_table(struct checker *checker) {
    struct span table = checker->method->local_variables;
    for (uint32_t at = 0; at < table.length; at += LOCAL_VARIABLE_BYTES) {
        struct local_variable variable = local_variable_read(table.bytes + at);
        if (!is_boundary(checker, variable.start_bci))
            return checker_reject_format(checker, VERDICT_MALFORMED, "Illegal local variable table start_pc %u",
                                         variable.start_bci);
        if (!is_boundary(checker, variable.start_bci + variable.length_bytes))
            return checker_reject_format(checker, VERDICT_MALFORMED, "Illegal local variable table length %u",
                                         variable.length_bytes);
    }
    return true;
}

static bool check_code(struct checker *checker) {
    const struct method_info *method = checker->method;
    uint32_t next_frame = 0;
    bool falls_through = true;
    while (checker->bci < method->code_length) {
        if (next_frame < checker->frame_count && checker->frames[next_frame].bci == checker->bci) {
            if (!frames_enter(checker, &checker->frames[next_frame++], falls_through))
                return false;
        } else if (!falls_through) {
            return checker_reject(checker, "Expecting a stack map frame");
        }
        if (method->handler_count != 0 &&
            (checker->handlers_are_stale || (checker->marks[checker->bci] & STARTS_TRY)) &&
            !frames_check_handlers(checker))
            return false;
        struct instruction instruction = instruction_decode(method->code, method->code_length, checker->bci);
        if (!check_instruction(checker, &instruction))
            return false;
        falls_through = !(opcode_infos[instruction.opcode].traits & ENDS_FLOW);
        checker->bci += instruction.length_bytes;
    }
    return !falls_through || checker_reject(checker, "Control flow falls through code end");
}

static bool check_method(struct checker *checker, const struct method_info *method) {
    checker->method = method;
    checker->bci = checker->local_count = 0;
    checker->locals = ARENA_ARRAY(&checker->arena, vtype, method->max_locals);
    checker->stack = ARENA_ARRAY(&checker->arena, vtype, method->max_stack);
    checker->marks = arena_new(&checker->arena, method->code_length);
    return mark_instructions(checker) && check_handler_table(checker) && check_variable_table(checker) &&
           frames_read(checker) && check_code(checker);
}

enum verdict type_check(const struct classfile *file, struct verifier_host *host, char **message) {
    enum { MAX_STALE_BYTES = 256 * 1024 };
    struct checker checker = {file, host, .this_type = vtype_of_symbol(host->class_name)};
    for (unsigned i = 0; i < file->method_count; i++) {
        if (file->methods[i].code != NULL && !check_method(&checker, &file->methods[i]))
            break;
        if (checker.arena.size_bytes > MAX_STALE_BYTES)
            arena_free(&checker.arena);
    }
    arena_free(&checker.arena);
    *message = checker.message;
    return checker.verdict;
}
