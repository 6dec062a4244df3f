/* A JDK says what it is in its `release` file. */
#include "vm/boot/java_home.h"

#include "vm/base/build.h"
#include "vm/base/memory.h"
#include "vm/library/release.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char advice[] = "set MIDDEN_JDK to the folder of an OpenJDK " SUPPORTED_RELEASES;

/* For free(); NULL if the folder does not say. */
static char *read_version(const char *folder) {
    SCOPED_FREE char *path = text_format("%s/release", folder);
    FILE *file = fopen(path, "re");
    if (file == NULL)
        return NULL;
    SCOPED_FREE char *line = NULL;
    char *version = NULL;
    for (size_t capacity = 0; version == NULL && getline(&line, &capacity, file) > 0;)
        sscanf(line, "JAVA_VERSION=\"%m[^\"]", &version);
    fclose(file);
    return version;
}

static bool is_supported(const char *version) {
    return version != NULL && release_of_version(version) != NULL;
}

bool java_home_is_supported(const char *folder) {
    SCOPED_FREE char *version = read_version(folder);
    return is_supported(version);
}

/* A package of midden may be installed beside another JDK than it was built against. */
static const char *installed_jdk(void) {
    static const char *const folders[] = {MIDDEN_DEFAULT_JDK, "/usr/lib/jvm/java-17-openjdk-amd64",
                                          "/usr/lib/jvm/java-21-openjdk-amd64", "/usr/lib/jvm/java-25-openjdk-amd64"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (java_home_is_supported(folders[i]))
            return folders[i];
    return MIDDEN_DEFAULT_JDK;
}

const char *java_home_choose(void) {
    const char *chosen = getenv("MIDDEN_JDK"), *usual = getenv("JAVA_HOME");
    if (chosen != NULL && *chosen != '\0')
        return chosen;
    return usual != NULL && java_home_is_supported(usual) ? usual : installed_jdk();
}

char *java_home_check(const char *folder) {
    char *version = read_version(folder);
    if (version == NULL)
        refuse("there is no JDK in %s; %s", folder, advice);
    if (!is_supported(version))
        refuse("%s is a JDK %s, and midden runs on " SUPPORTED_RELEASES "; %s", folder, version, advice);
    static const char *const needed[] = {"modules", "libjava.so"};
    for (size_t i = 0; i < COUNT_OF(needed); i++) {
        SCOPED_FREE char *path = text_format("%s/lib/%s", folder, needed[i]);
        if (access(path, R_OK) != 0)
            refuse("cannot read the class library's %s: %s; %s", path, strerror(errno), advice);
    }
    return version;
}

char *folder_above(const char *path, unsigned levels) {
    char *folder = realpath(path, NULL);
    if (folder == NULL)
        refuse("cannot resolve %s: %s", path, strerror(errno));
    for (char *slash; levels > 0 && (slash = strrchr(folder, '/')) != NULL; levels--)
        *slash = '\0';
    return folder;
}
