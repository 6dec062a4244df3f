#include "vm/base/java_command.h"

#include "vm/base/memory.h"

#include <string.h>

bool java_option_takes_value(const char *option) {
    static const char names[] =
        " -cp -classpath --class-path -p --module-path -m --module -d --describe-module --source "
        "--upgrade-module-path --add-modules --limit-modules --add-exports --add-opens "
        "--add-reads --patch-module --enable-native-access ";
    SCOPED_FREE char *word = text_format(" %s ", option);
    return strstr(names, word) != NULL;
}
