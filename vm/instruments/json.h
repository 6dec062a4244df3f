/* Writing lines of JSON. A zeroed writer is empty. `name` is a member's name, or NULL inside a list. */
#ifndef VM_INSTRUMENTS_JSON_H
#define VM_INSTRUMENTS_JSON_H

#include <stddef.h>
#include <stdint.h>

struct json {
    char *bytes;
    size_t length, capacity;
};

void json_open(struct json *json, const char *name, char bracket); /* '{' or '[' */
void json_close(struct json *json, char bracket);                  /* '}', ']', or '\n' to end the line */
void json_number(struct json *json, const char *name, uint64_t number);
void json_numbers(struct json *json, const char *name, const uint64_t *numbers, size_t count);
void json_text(struct json *json, const char *name, const char *text); /* UTF-8, modified or not; NULL is "" */
void json_literal(struct json *json, const char *name, const char *literal);

#endif
