/* Compressing a stream on its way to a file. */
#ifndef VM_INSTRUMENTS_GZIP_H
#define VM_INSTRUMENTS_GZIP_H

#include <stdio.h>

enum { GZIP_LEVEL_MAX = 9 };

/* A stream that writes gzip's format to `file`. Closing it closes `file`. The level is gzip's: 1 is the fastest. */
FILE *gzip_open(FILE *file, unsigned level);

#endif
