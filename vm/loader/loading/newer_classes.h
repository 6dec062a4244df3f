/* Advice for a program that needs a newer JDK than the chosen one. */
#ifndef VM_LOADER_LOADING_NEWER_CLASSES_H
#define VM_LOADER_LOADING_NEWER_CLASSES_H

/* Notes a class that was refused for its major version. Libraries try such classes and go on without them, so the
 * advice is printed only if the process later exits with a failure. `name` may be NULL. */
void newer_class_note(const char *name, unsigned major);

#endif
