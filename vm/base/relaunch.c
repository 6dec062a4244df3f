#include "vm/base/relaunch.h"

#include "vm/base/memory.h"

#include <unistd.h>

static const char tunables[] = "GLIBC_TUNABLES";

bool process_was_relaunched(void) {
    static bool was_relaunched;
    const char *saved = getenv(RELAUNCH_VARIABLE);
    if (saved != NULL) {
        was_relaunched = true;
        if (*saved == '\0')
            unsetenv(tunables);
        else
            setenv(tunables, saved, true);
        unsetenv(RELAUNCH_VARIABLE);
    }
    return was_relaunched;
}

void process_replace(char **command_line) {
    char *program = realpath("/proc/self/exe", NULL); /* The link's own name would become the process's. */
    if (program != NULL)
        execv(program, command_line);
    refuse("cannot start %s again: %m", command_line[0]);
}

void relaunch(char **command_line) {
    const char *previous = getenv(tunables) == NULL ? "" : getenv(tunables);
    setenv(RELAUNCH_VARIABLE, previous, true);
    setenv(tunables, text_format("%s%s" RELAUNCH_TUNABLE, previous, *previous == '\0' ? "" : ":"), true);
    process_replace(command_line);
}
