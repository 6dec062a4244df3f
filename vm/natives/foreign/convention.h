/* C's calling convention (x86-64 System V), for the foreign function API. The class library decides where each argument
 * and result goes, and names the place with a VMStorage object. Here every such place is one element of an array of
 * words, the *image* of a call, so that moving a value is an indexed load or store and no code is generated. */
#ifndef VM_NATIVES_FOREIGN_CONVENTION_H
#define VM_NATIVES_FOREIGN_CONVENTION_H

#include <midden/mutator.h>

/* Positions in an image. */
enum {
    WORD_RAX = 0, /* the integer registers up to r9, by their numbers in the instruction set */
    WORD_RDI = 7,
    WORD_XMM0 = 10, /* the low halves of xmm0 to xmm7 */
    /* Three addresses that the library passes for the VM's own use. */
    WORD_FUNCTION = 18,
    WORD_RESULT_BUFFER, /* for a structure that comes back in two registers */
    WORD_ERRNO_BUFFER,
    /* The arguments on the stack. The gap before them lets an upcall use them where its caller put them. */
    WORD_STACK = 24,
};

typedef uint16_t word_position;

/* The word that a VMStorage names. */
word_position convention_word_of(const struct object *storage);

/* Where a result is. With one register or none, Java passes it as a value; with two, in a buffer. */
struct result_places {
    word_position words[2];
    uint8_t count;
    uint8_t second_offset_bytes; /* in the buffer */
};

enum { RESULT_BUFFER_BYTES = 32 };

struct result_places convention_result_places(struct mutator *mutator, struct object *storages);

/* Calls the image's function with its arguments, and leaves the result registers in the image. */
void convention_call(uint64_t *image, size_t stack_word_count);

/* What an upcall's stub points at: `convention_entry` is machine code that is entered with this record in r10, makes an
 * image of the call, passes it to `receive`, and returns the result registers of the image. */
struct receiver {
    void (*entry)(void);
    void (*receive)(struct receiver *receiver, uint64_t *image);
};

void convention_entry(void);

#endif
