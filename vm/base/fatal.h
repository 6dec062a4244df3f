/* The two ways that the VM stops itself, the assertions built on them, and warnings. */
#ifndef VM_BASE_FATAL_H
#define VM_BASE_FATAL_H

#include <midden/object.h>

#define MUST_CHECK __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, format_index + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Our fault: prints the message and aborts. */
_Noreturn void fatal(const char *format, ...) PRINTF_LIKE(1);
/* The user's fault: says what was wrong and what would work, and exits with 1. */
_Noreturn void refuse(const char *format, ...) PRINTF_LIKE(1);

/* Runs `action`, which returns here if it refuses. Gives NULL, or the refusal's message for free(), and prints nothing.
 * For a request that comes while the program runs. */
char *refusal_of(void (*action)(void *context), void *context);

/* A line on standard error. */
void warning(const char *format, ...) PRINTF_LIKE(1);
/* Set by -XX:GC=, which HotSpot does not have. Without it the command line may have been written for HotSpot. */
extern bool options_are_strict;
/* For a fault that HotSpot would start with: a refusal if the options are strict, and else a warning. */
void refuse_or_warn(const char *format, ...) PRINTF_LIKE(1);

#define CHECK(condition) \
    (LIKELY(condition) ? (void)0 : fatal("%s:%d: %s is false", __FILE_NAME__, __LINE__, #condition))
#ifdef NDEBUG
#define ASSERT(condition) ((void)sizeof(!(condition)))
#else
#define ASSERT(condition) CHECK(condition)
#endif

#endif
