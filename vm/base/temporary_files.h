/* Files that must not outlive the process, however it ends short of SIGKILL. */
#ifndef VM_BASE_TEMPORARY_FILES_H
#define VM_BASE_TEMPORARY_FILES_H

/* The file is removed at exit(). `path` must last. There are only a few of these. */
void temporary_file_add(const char *path);
/* For an end that skips exit(). A signal handler may call it. */
void temporary_files_remove(void);

#endif
