/* The positions in an image, and the two routines that move one into and out of the machine's registers. */
#include "vm/natives/foreign/convention.h"

#include "vm/base/fatal.h"
#include "vm/heap/access.h"
#include "vm/library/known.h"

/* VMStorage.type, as the library's X86_64Architecture numbers it. */
enum { STORAGE_INTEGER = 0, STORAGE_VECTOR = 1, STORAGE_STACK = 3, STORAGE_PLACEHOLDER = 4 };

word_position convention_word_of(const struct object *storage) {
    uint32_t index = FIELD_AT(uint32_t, storage, known.storage_index_offset);
    switch (FIELD_AT(uint8_t, storage, known.storage_type_offset)) {
    case STORAGE_INTEGER:
        CHECK(WORD_RAX + index < WORD_XMM0);
        return WORD_RAX + index;
    case STORAGE_VECTOR:
        CHECK(WORD_XMM0 + index < WORD_FUNCTION);
        return WORD_XMM0 + index;
    case STORAGE_PLACEHOLDER:
        CHECK(WORD_FUNCTION + index <= WORD_ERRNO_BUFFER);
        return WORD_FUNCTION + index;
    case STORAGE_STACK: /* The index is an offset, and a method has at most 255 parameters. */
        CHECK(index % sizeof(uint64_t) == 0 && index / sizeof(uint64_t) <= UINT8_MAX);
        return WORD_STACK + index / sizeof(uint64_t);
    default:
        fatal("the class library passes a value in a kind of register that C does not use");
    }
}

struct result_places convention_result_places(struct mutator *mutator, struct object *storages) {
    uint32_t count = array_length(storages);
    struct result_places places = {.words = {WORD_RAX}, .count = count};
    CHECK(count <= COUNT_OF(places.words));
    for (uint32_t i = 0; i < count; i++)
        places.words[i] = convention_word_of(array_load_ref(mutator, storages, i));
    if (count == 2) /* The buffer has room for the whole of each register. */
        places.second_offset_bytes = places.words[0] < WORD_XMM0 ? 8 : 16;
    return places;
}

_Static_assert(WORD_RAX == 0 && WORD_XMM0 == 10 && WORD_FUNCTION == 18 && WORD_STACK == 24, "as in the code below");

__asm__(".pushsection .text\n"
        /* Applies a macro to each register that can hold an argument, with its word. */
        ".macro argument_registers move, image\n"
        "  \\move %rcx, 1, \\image; \\move %rdx, 2, \\image; \\move %rsi, 6, \\image\n"
        "  \\move %rdi, 7, \\image; \\move %r8, 8, \\image; \\move %r9, 9, \\image\n"
        "  .irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "    \\move %xmm\\n, (10 + \\n), \\image\n"
        "  .endr\n"
        ".endm\n"
        ".macro result_registers move, image\n"
        "  \\move %rax, 0, \\image; \\move %rdx, 2, \\image; \\move %xmm0, 10, \\image; \\move %xmm1, 11, \\image\n"
        ".endm\n"
        ".macro load register, word, image\n"
        "  movq 8 * \\word(\\image), \\register\n"
        ".endm\n"
        ".macro store register, word, image\n"
        "  movq \\register, 8 * \\word(\\image)\n"
        ".endm\n"
        /* A function with a frame pointer, which debuggers and crash reports can unwind through. */
        ".macro begin name\n"
        "  .globl \\name; .hidden \\name; .type \\name, @function; .p2align 4\n"
        "  \\name: .cfi_startproc\n"
        "  pushq %rbp; .cfi_def_cfa_offset 16; .cfi_offset %rbp, -16\n"
        "  movq %rsp, %rbp; .cfi_def_cfa_register %rbp\n"
        ".endm\n"
        ".macro end name\n"
        "  leave; .cfi_def_cfa %rsp, 8\n"
        "  ret; .cfi_endproc; .size \\name, . - \\name\n"
        ".endm\n"

        "begin convention_call\n"
        "  pushq %rdi\n"
        "  movq %rdi, %r11\n"
        "  testb $1, %sil\n" /* At the call, the stack must be aligned to 16 bytes. */
        "  jnz 1f\n"
        "  pushq %rdi\n"
        "  jmp 2f\n"
        "1:pushq 8 * 23(%r11, %rsi, 8)\n" /* the last argument first */
        "  decq %rsi\n"
        "2:testq %rsi, %rsi\n"
        "  jnz 1b\n"
        "  argument_registers load, %r11\n"
        "  load %rax, 0, %r11\n" /* For a variadic function: how many xmm registers hold arguments. */
        "  callq *8 * 18(%r11)\n"
        "  movq -8(%rbp), %r11\n"
        "  result_registers store, %r11\n"
        "end convention_call\n"

        /* Words 22 and 23 of this image are the frame pointer and the return address. */
        "begin convention_entry\n"
        "  subq $8 * 22, %rsp\n"
        "  argument_registers store, %rsp\n"
        "  movq %r10, %rdi\n"
        "  movq %rsp, %rsi\n"
        "  callq *8(%r10)\n"
        "  result_registers load, %rsp\n"
        "end convention_entry\n"
        ".popsection\n");
