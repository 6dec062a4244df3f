/* The order and the messages are HotSpot's, which scripts rely on. */
#include "vm/runtime/out_of_memory.h"

#include "vm/base/embedder.h"
#include "vm/base/memory.h"
#include "vm/base/temporary_files.h"
#include "vm/base/text.h"
#include "vm/heap/heap.h"
#include "vm/instruments/dump.h"
#include "vm/instruments/instruments.h"
#include "vm/runtime/options.h"
#include "vm/thread/safepoint.h"

#include <unistd.h>

enum { OUT_OF_MEMORY_EXIT_CODE = 3 };

static void run_command_if_asked(struct thread *self, const char *message) {
    static bool has_run; /* relaxed: only elects the thread */
    if (runtime_options.out_of_memory_command == NULL || __atomic_exchange_n(&has_run, true, __ATOMIC_RELAXED))
        return;
    SCOPED_FREE char *command = text_with_process_id(runtime_options.out_of_memory_command);
    thread_enter_safe(self);
    message_print(stdout, "# java.lang.OutOfMemoryError: %s\n#   Executing /bin/sh -c \"%s\"...\n", message, command);
    if (system(command) == -1)
        message_print(stderr, "midden: cannot run -XX:OnOutOfMemoryError's command: %m\n");
    thread_leave_safe(self);
}

static void stop_if_asked(const char *message) {
    if (runtime_options.crashes_on_out_of_memory)
        fatal("aborting due to java.lang.OutOfMemoryError: %s", message);
    if (runtime_options.exits_on_out_of_memory) {
        printf("Terminating due to java.lang.OutOfMemoryError: %s\n", message);
        fflush(stdout);
        instruments_finish();
        temporary_files_remove();
        _exit(OUT_OF_MEMORY_EXIT_CODE);
    }
}

void out_of_memory_act(struct thread *self, const char *message) {
    heap_dump_if_asked(self, message);
    run_command_if_asked(self, message);
    stop_if_asked(message);
}
