/* Rebuilds the source expression that gave null, by walking back from each value to the instruction that pushed it. */
#include "vm/classfile/null_message.h"

#include "vm/base/memory.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/opcodes.h"
#include "vm/classfile/specified_names.h"
#include "vm/classfile/stack_origins.h"

#include <stdio.h>

/* Dereferences shown in a row, and subscripts within subscripts. */
enum { MAX_PATH_LENGTH = 5, MAX_NESTING = 64 };

struct writer {
    FILE *out;
    struct stack_origins origins;
    unsigned nesting;
};

static struct instruction instruction_at(const struct writer *writer, uint32_t bci) {
    return instruction_decode(writer->origins.method->code, writer->origins.method->code_length, bci);
}

static bool is_call(enum opcode opcode) {
    return opcode >= OP_invokevirtual && opcode <= OP_invokeinterface;
}

static void write_member(struct writer *writer, unsigned member) {
    const struct classfile *file = writer->origins.file;
    const char *owner = pool_text(file, file->constants[member].first)->text;
    if (strcmp(owner, OBJECT_CLASS) == 0 || strcmp(owner, STRING_CLASS) == 0)
        owner += strlen(LANGUAGE_PACKAGE);
    for (; *owner != '\0'; owner++)
        fputc(*owner == '/' ? '.' : *owner, writer->out);
    fprintf(writer->out, ".%s", pool_member_name(file, member)->text);
}

/* Among parameters, HotSpot shortens every name that merely starts like Object's or String's. */
static void write_method(struct writer *writer, unsigned member) {
    write_member(writer, member);
    fputc('(', writer->out);
    const char *first = pool_member_descriptor(writer->origins.file, member)->text + 1;
    for (const char *parameter = first; *parameter != ')'; parameter = descriptor_skip(parameter)) {
        SCOPED_FREE char *name = descriptor_source_name(parameter);
        size_t length = strlen("java.lang.Object");
        bool is_shortened =
            strncmp(name, "java.lang.Object", length) == 0 || strncmp(name, "java.lang.String", length) == 0;
        fprintf(writer->out, "%s%s", parameter == first ? "" : ", ", is_shortened ? name + strlen("java.lang.") : name);
    }
    fputc(')', writer->out);
}

static const char *variable_name(const struct stack_origins *origins, uint32_t bci, unsigned local) {
    struct span table = origins->method->local_variables;
    for (uint32_t at = 0; at < table.length; at += LOCAL_VARIABLE_BYTES) {
        struct local_variable variable = local_variable_read(table.bytes + at);
        if (variable.slot == local && bci >= variable.start_bci && bci - variable.start_bci <= variable.length_bytes &&
            pool_tag(origins->file, variable.name) == CONSTANT_UTF8)
            return origins->file->constants[variable.name].utf8->text;
    }
    return NULL;
}

/* Counts from 1; 0 if the local holds no parameter. */
static unsigned parameter_number(const struct member_info *method, unsigned local) {
    unsigned number = 1, slot = !(method->access & ACC_STATIC);
    for (const char *type = method->descriptor->text + 1; *type != ')' && slot <= local;
         type = descriptor_skip(type), number++) {
        slot += 1 + type_is_wide(type_of_letter(*type));
        if (local < slot)
            return number;
    }
    return 0;
}

static void write_local(struct writer *writer, uint32_t load_bci, uint32_t use_bci, unsigned local) {
    const struct member_info *method = &writer->origins.method->member;
    const char *name = variable_name(&writer->origins, load_bci, local);
    bool is_as_passed = !stack_origins_local_was_written(&writer->origins, use_bci, local);
    if (name != NULL)
        fputs(name, writer->out);
    else if (is_as_passed && local == 0 && !(method->access & ACC_STATIC))
        fputs("this", writer->out);
    else if (is_as_passed && parameter_number(method, local) != 0)
        fprintf(writer->out, "<parameter%u>", parameter_number(method, local));
    else
        fprintf(writer->out, "<local%u>", local);
}

/* Writes the expression for a slot that the instruction at `use_bci` takes; or nothing, and returns false. */
static bool write_value(struct writer *writer, uint32_t use_bci, unsigned depth, unsigned path_left) {
    int32_t bci = stack_origin(&writer->origins, use_bci, depth);
    if (bci == ORIGIN_UNKNOWN || path_left == 0 || writer->nesting > MAX_NESTING)
        return false;
    struct instruction source = instruction_at(writer, bci);
    switch (source.opcode) {
    case OP_iload:
    case OP_aload:
        write_local(writer, bci, use_bci, source.index);
        return true;
    case OP_aconst_null:
        fputs("null", writer->out);
        return true;
    case OP_sipush: /* HotSpot reads a true sipush's operand as unsigned. */
        fprintf(writer->out, "%d", source.length_bytes == 3 ? (uint16_t)source.value : source.value);
        return true;
    case OP_iaload:
    case OP_aaload:
        writer->nesting++;
        fputs(write_value(writer, bci, 1, path_left - 1) ? "[" : "<array>[", writer->out);
        fputs(write_value(writer, bci, 0, path_left) ? "]" : "...]", writer->out);
        return true;
    case OP_getstatic:
        write_member(writer, source.index);
        return true;
    case OP_getfield:
        if (write_value(writer, bci, 0, path_left - 1))
            fputc('.', writer->out);
        fputs(pool_member_name(writer->origins.file, source.index)->text, writer->out);
        return true;
    case OP_invokevirtual ... OP_invokeinterface:
        write_method(writer, source.index);
        return true;
    default:
        return false;
    }
}

static bool write_action(struct writer *writer, struct instruction failed) {
    static const char *const elements[] = {"int", "long", "float", "double", "object", "byte/boolean", "char", "short"};
    const struct classfile *file = writer->origins.file;
    FILE *out = writer->out;
    switch (failed.opcode) {
    case OP_iaload ... OP_saload:
        fprintf(out, "Cannot load from %s array", elements[failed.opcode - OP_iaload]);
        return true;
    case OP_iastore ... OP_sastore:
        fprintf(out, "Cannot store to %s array", elements[failed.opcode - OP_iastore]);
        return true;
    case OP_arraylength:
    case OP_athrow:
        fputs(failed.opcode == OP_athrow ? "Cannot throw exception" : "Cannot read the array length", out);
        return true;
    case OP_monitorenter:
    case OP_monitorexit:
        fprintf(out, "Cannot %s synchronized block", failed.opcode == OP_monitorenter ? "enter" : "exit");
        return true;
    case OP_getfield:
    case OP_putfield:
        fprintf(out, "Cannot %s field \"%s\"", failed.opcode == OP_getfield ? "read" : "assign",
                pool_member_name(file, failed.index)->text);
        return true;
    case OP_invokevirtual:
    case OP_invokespecial:
    case OP_invokeinterface:
        fputs("Cannot invoke \"", out);
        write_method(writer, failed.index);
        fputc('"', out);
        return *pool_member_name(file, failed.index)->text != '<';
    default:
        return false;
    }
}

/* The reference is the deepest of the slots that the instruction takes. */
static void write_cause(struct writer *writer, uint32_t bci) {
    unsigned depth = stack_origins_popped_slots(&writer->origins, bci) - 1;
    int32_t source_bci = stack_origin(&writer->origins, bci, depth);
    if (source_bci == ORIGIN_UNKNOWN)
        return;
    fputs(is_call(instruction_at(writer, source_bci).opcode) ? " because the return value of \"" : " because \"",
          writer->out);
    if (write_value(writer, bci, depth, MAX_PATH_LENGTH))
        fputs("\" is null", writer->out);
}

char *null_message(const struct classfile *file, const struct method_info *method, uint32_t bci) {
    char *text = NULL;
    size_t length;
    struct writer writer = {open_memstream(&text, &length), {.file = file, .method = method}};
    if (writer.out == NULL)
        return NULL;
    bool is_explained = write_action(&writer, instruction_at(&writer, bci));
    if (is_explained) {
        writer.origins = stack_origins_trace(file, method, bci);
        write_cause(&writer, bci);
        arena_free(&writer.origins.arena);
    }
    if (fclose(writer.out) == 0 && is_explained)
        return text;
    free(text);
    return NULL;
}
