// What the linker wrapper needs to know about its inputs. Any bytes may be given.
#pragma once

#include "link/link.h"

typedef struct ObjectFacts {
    const char *path;
    uint16_t elf_machine; // 0 if the file holds no ELF object, as a linker script does not.
    LinkNames notes;      // Of the sections .mir14, in an object or in each member of an archive.
} ObjectFacts;

// Fails for an object that calls another version of the runtime.
ObjectFacts object_inspect(Session *session, const char *path);

// What follows `key` and a space in a note, or NULL.
const char *note_value(const char *note, const char *key);
