/* JSON (RFC 8259) on the C heap. */
#include "vm/instruments/json.h"

#include "vm/base/memory.h"
#include "vm/base/utf8.h"

#include <stdio.h>
#include <string.h>

static void append(struct json *json, const char *bytes, size_t length) {
    if (json->length + length > json->capacity) {
        json->capacity = 2 * (json->length + length) + 2048;
        json->bytes = memory_resize(json->bytes, json->capacity);
    }
    memcpy(json->bytes + json->length, bytes, length);
    json->length += length;
}

/* Returns how many bytes it took. Class names are modified UTF-8 and arguments may be anything, so only four-byte
 * characters go out as they are. */
static size_t append_escaped(struct json *json, const char *text) {
    size_t length = 1;
    while ((text[0] & 0xc0) == 0xc0 && length < 4 && (text[length] & 0xc0) == 0x80)
        length++;
    unsigned plane = length == 4 ? ((uint8_t)text[0] ^ 0xf0U) << 2 | (text[1] & 0x30U) >> 4 : 0;
    if (plane >= 1 && plane <= 16) {
        append(json, text, length);
        return length;
    }
    uint16_t units[4];
    for (size_t i = 0, count = utf8_decode(text, length, units); i < count; i++) {
        char escape[8];
        append(json, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04x", units[i]));
    }
    return length;
}

static void append_quoted(struct json *json, const char *text) {
    append(json, "\"", 1);
    while (*text != 0) {
        size_t plain = 0;
        while (text[plain] >= ' ' && text[plain] <= '~' && text[plain] != '"' && text[plain] != '\\')
            plain++;
        append(json, text, plain);
        text += plain;
        if (*text != 0)
            text += append_escaped(json, text);
    }
    append(json, "\"", 1);
}

static void begin_value(struct json *json, const char *name) {
    if (json->length > 0 && strchr("{[\n", json->bytes[json->length - 1]) == NULL)
        append(json, ",", 1);
    if (name != NULL) {
        append_quoted(json, name);
        append(json, ":", 1);
    }
}

void json_open(struct json *json, const char *name, char bracket) {
    begin_value(json, name);
    append(json, &bracket, 1);
}

void json_close(struct json *json, char bracket) {
    append(json, &bracket, 1);
}

void json_literal(struct json *json, const char *name, const char *literal) {
    begin_value(json, name);
    append(json, literal, strlen(literal));
}

void json_number(struct json *json, const char *name, uint64_t number) {
    char digits[24] = "", *first = digits + sizeof digits - 1; /* Not snprintf: a census has over a thousand. */
    do
        *--first = (char)('0' + number % 10);
    while ((number /= 10) != 0);
    json_literal(json, name, first);
}

void json_numbers(struct json *json, const char *name, const uint64_t *numbers, size_t count) {
    json_open(json, name, '[');
    for (size_t i = 0; i < count; i++)
        json_number(json, NULL, numbers[i]);
    json_close(json, ']');
}

void json_text(struct json *json, const char *name, const char *text) {
    begin_value(json, name);
    append_quoted(json, text != NULL ? text : "");
}
