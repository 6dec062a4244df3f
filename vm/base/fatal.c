/* Stopping the process. The crash report, if the VM has booted, comes from its SIGABRT handler. */
#include "vm/base/fatal.h"

#include "vm/base/embedder.h"
#include "vm/base/memory.h"
#include "vm/base/temporary_files.h"

#include <stdlib.h>
#include <unistd.h>

enum { MESSAGE_BYTES = 8192 };

bool options_are_strict;

/* Under `refusal_of`: where the message goes. */
static _Thread_local char *volatile *caught_refusal;

/* It may be reporting that the C heap is exhausted or broken, so it takes nothing from there. */
static void print_line(const char *prefix, const char *format, va_list arguments) {
    char text[MESSAGE_BYTES];
    vsnprintf(text, sizeof text, format, arguments);
    fflush(stdout);
    message_print(stderr, "%s%s\n", prefix, text);
}

void fatal(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("midden: fatal error: ", format, arguments);
    va_end(arguments);
    abort();
}

static _Noreturn void refuse_with(const char *format, va_list arguments) {
    if (caught_refusal != NULL)
        *caught_refusal = text_format_v(format, arguments);
    else
        print_line("midden: ", format, arguments);
    if (refusal_exit != NULL)
        longjmp(*refusal_exit, 1);
    temporary_files_remove();
    _exit(1);
}

void refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    refuse_with(format, arguments);
}

char *refusal_of(void (*action)(void *context), void *context) {
    ASSERT(caught_refusal == NULL);
    char *volatile message = NULL;
    jmp_buf refused, *outer_exit = refusal_exit;
    caught_refusal = &message;
    refusal_exit = &refused;
    if (setjmp(refused) == 0)
        action(context);
    refusal_exit = outer_exit;
    caught_refusal = NULL;
    return message;
}

void warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("midden: warning: ", format, arguments);
    va_end(arguments);
}

void refuse_or_warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (options_are_strict)
        refuse_with(format, arguments);
    print_line("midden: warning: ", format, arguments);
    va_end(arguments);
}
