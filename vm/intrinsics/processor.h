/* The instructions beyond x86-64-v2 that bodies use. The C library says which are there, so that, for instance,
 * GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2 takes some away. */
#ifndef VM_INTRINSICS_PROCESSOR_H
#define VM_INTRINSICS_PROCESSOR_H

#include <stdbool.h>

struct processor {
    bool has_avx2, has_sha, has_aes, has_wide_aes;
};

/* What a function needs in order to use each. */
#define WITH_AVX2 __attribute__((target("avx2")))
#define WITH_SHA __attribute__((target("sha")))
#define WITH_AES __attribute__((target("aes,pclmul")))
#define WITH_WIDE_AES __attribute__((target("aes,pclmul,vaes,avx2")))

/* Set by `intrinsics_turn_on`. */
extern struct processor processor __attribute__((visibility("hidden")));

#endif
