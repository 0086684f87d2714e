// Reading hako.toml. This is the one way into toml++, and so into C++.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TomlError {
    uint32_t line;
    uint32_t column;
    char message[200];
} TomlError;

// Gives `visit` each string in the document, those in arrays too, under its whole key with the
// parts joined by dots. `visit` must return. Gives false, and fills in `error`, for bad TOML.
bool toml_visit_strings(const char *text, size_t length,
                        void (*visit)(void *context, const char *key, const char *value),
                        void *context, TomlError *error);

#ifdef __cplusplus
}
#endif
