/* Anyone can make files in /tmp. So a folder is used only if it is no link and only its owner can write to it, and the
 * files in it are reached through its descriptor. As under HotSpot, a VM holds flock() on its file for as long as it
 * has it mapped. That tells a stale file from that of a process in another container, which may share the folder. */
#include "vm/natives/tools/counter_folder.h"

#include "vm/base/memory.h"
#include "vm/base/temporary_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_PREFIX P_tmpdir "/hsperfdata_"

enum { SAFE_OPEN = O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK, NAME_BYTES = 16 };

static char *own_folder, *own_path;

/* -1 unless the folder is safe. `owner` is -1 for anyone. */
static int open_folder(const char *path, uid_t owner) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | SAFE_OPEN);
    struct stat status;
    if (folder < 0 || (fstat(folder, &status) == 0 && !(status.st_mode & (S_IWGRP | S_IWOTH)) &&
                       (owner == (uid_t)-1 || status.st_uid == owner)))
        return folder;
    close(folder);
    return -1;
}

/* A user with no name, as in many containers, goes by number. */
static char *own_folder_path(void) {
    struct passwd entry, *found = NULL;
    char strings[4096];
    getpwuid_r(geteuid(), &entry, strings, sizeof strings, &found);
    return found != NULL ? text_format(FOLDER_PREFIX "%s", found->pw_name) : text_format(FOLDER_PREFIX "%u", geteuid());
}

static void remove_unless_locked(int folder, const char *name) {
    int file = openat(folder, name, O_RDONLY | SAFE_OPEN);
    if (file < 0)
        return;
    if (flock(file, LOCK_EX | LOCK_NB) == 0)
        unlinkat(folder, name, 0);
    close(file);
}

int counter_folder_create_own(void) {
    own_folder = own_folder_path();
    mkdir(own_folder, S_IRWXU);
    int folder = open_folder(own_folder, geteuid());
    if (folder < 0)
        return -1;
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "%d", getpid());
    remove_unless_locked(folder, name); /* An earlier process may have had this number. */
    int file = openat(folder, name, O_RDWR | O_CREAT | O_EXCL | SAFE_OPEN, S_IRUSR | S_IWUSR);
    close(folder);
    if (file < 0)
        return -1;
    flock(file, LOCK_EX | LOCK_NB);
    own_path = text_format("%s/%s", own_folder, name);
    temporary_file_add(own_path);
    return file;
}

void counter_folder_remove_own(void) {
    unlink(own_path);
}

static bool has_ended(pid_t process) {
    return kill(process, 0) != 0 && errno == ESRCH;
}

void counter_folder_remove_stale(void) {
    int folder = open_folder(own_folder, geteuid());
    if (folder < 0)
        return;
    _Alignas(struct dirent64) char entries[4096];
    for (ssize_t size_bytes; (size_bytes = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (char *next = entries; next < entries + size_bytes; next += ((struct dirent64 *)next)->d_reclen) {
            char *name = ((struct dirent64 *)next)->d_name, *end;
            long process = strtol(name, &end, 10);
            if (*end == '\0' && process > 0 && process <= INT32_MAX && has_ended((pid_t)process))
                remove_unless_locked(folder, name);
        }
    }
    close(folder);
}

static int open_in(const char *folder_path, const char *name) {
    int folder = open_folder(folder_path, (uid_t)-1);
    if (folder < 0)
        return -1;
    int file = openat(folder, name, O_RDONLY | SAFE_OPEN);
    close(folder);
    struct stat status;
    if (file < 0 || (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0))
        return file;
    close(file);
    return -1;
}

int counter_folder_open(pid_t process) {
    glob_t folders;
    if (process <= 0 || has_ended(process) || glob(FOLDER_PREFIX "*", GLOB_ONLYDIR, NULL, &folders) != 0)
        return -1;
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "%d", process);
    int file = -1;
    for (size_t i = 0; i < folders.gl_pathc && file < 0; i++)
        file = open_in(folders.gl_pathv[i], name);
    globfree(&folders);
    return file;
}
