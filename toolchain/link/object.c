#include "link/object.h"

#include "link/version.h"

#include <ar.h>
#include <elf.h>
#include <stdlib.h>
#include <string.h>

typedef struct Reader {
    Session *session;
    ObjectFacts *facts;
    bool is_big_endian;
} Reader;

static Text slice(const Reader *reader, Text whole, uint64_t offset, uint64_t length) {
    if (offset > whole.length || length > whole.length - offset)
        fail_at(reader->session, (Location){0}, "'%s' is damaged or cut short",
                reader->facts->path);
    return (Text){whole.bytes + offset, length};
}

static uint64_t number(const Reader *reader, Text bytes) {
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.length; i++)
        value = value << 8 | (uint8_t)bytes.bytes[reader->is_big_endian ? i : bytes.length - 1 - i];
    return value;
}

#define FIELD(reader, bytes, Type, member)                                                         \
    number(reader, slice(reader, bytes, offsetof(Type, member), sizeof((Type){0}.member)))

static bool begins_with(Text bytes, Text prefix) {
    return bytes.length >= prefix.length && memcmp(bytes.bytes, prefix.bytes, prefix.length) == 0;
}

static Text section_header(const Reader *reader, Text object, uint64_t index) {
    uint64_t table = FIELD(reader, object, Elf64_Ehdr, e_shoff);
    return slice(reader, object, table + index * sizeof(Elf64_Shdr), sizeof(Elf64_Shdr));
}

static Text section_bytes(const Reader *reader, Text object, Text header) {
    return slice(reader, object, FIELD(reader, header, Elf64_Shdr, sh_offset),
                 FIELD(reader, header, Elf64_Shdr, sh_size));
}

static void read_notes(const Reader *reader, Text notes) {
    Arena *arena = reader->session->arena;
    for (size_t offset = 0; offset < notes.length;) {
        size_t length = strnlen(notes.bytes + offset, notes.length - offset);
        VECTOR_PUSH(arena, &reader->facts->notes, string_copy(arena, notes.bytes + offset, length));
        offset += length + 1;
    }
}

static bool names_runtime(const Reader *reader, Text object, Text header) {
    if (FIELD(reader, header, Elf64_Shdr, sh_type) != SHT_STRTAB)
        return false;
    Text names = section_bytes(reader, object, header);
    return memmem(names.bytes, names.length, RUNTIME_PREFIX, strlen(RUNTIME_PREFIX)) != NULL;
}

static void read_sections(const Reader *reader, Text object) {
    static const char wanted[] = ".mir14";
    // Numbers too large for the file's header are in the first section's.
    Text first = section_header(reader, object, 0);
    uint64_t count = FIELD(reader, object, Elf64_Ehdr, e_shnum);
    uint64_t names_index = FIELD(reader, object, Elf64_Ehdr, e_shstrndx);
    if (count == 0)
        count = FIELD(reader, first, Elf64_Shdr, sh_size);
    if (names_index == SHN_XINDEX)
        names_index = FIELD(reader, first, Elf64_Shdr, sh_link);
    Text names = section_bytes(reader, object, section_header(reader, object, names_index));
    const LinkNames *notes = &reader->facts->notes;
    size_t first_note = notes->count;
    bool uses_runtime = false;
    for (uint64_t i = 0; i < count; i++) {
        Text header = section_header(reader, object, i);
        uses_runtime |= names_runtime(reader, object, header);
        uint64_t start = FIELD(reader, header, Elf64_Shdr, sh_name);
        if (begins_with(slice(reader, names, start, names.length - start),
                        (Text){wanted, sizeof wanted}))
            read_notes(reader, section_bytes(reader, object, header));
    }
    for (size_t i = first_note; uses_runtime && i < notes->count; i++)
        version_check_note(reader->session, reader->facts->path, notes->items[i]);
}

static void read_object(Reader *reader, Text object) {
    if (!begins_with(object, text_of(ELFMAG)))
        return;
    const char *identity = slice(reader, object, 0, EI_NIDENT).bytes;
    if (identity[EI_CLASS] != ELFCLASS64)
        fail_at(reader->session, (Location){0}, "'%s' is not 64-bit code", reader->facts->path);
    reader->is_big_endian = identity[EI_DATA] == ELFDATA2MSB;
    reader->facts->elf_machine = (uint16_t)FIELD(reader, object, Elf64_Ehdr, e_machine);
    if (FIELD(reader, object, Elf64_Ehdr, e_type) == ET_REL)
        read_sections(reader, object);
}

static void read_archive(Reader *reader, Text archive) {
    for (uint64_t offset = SARMAG; offset < archive.length;) {
        const struct ar_hdr *header =
            (const struct ar_hdr *)slice(reader, archive, offset, sizeof *header).bytes;
        uint64_t size = strtoull(header->ar_size, NULL, 10);
        read_object(reader, slice(reader, archive, offset + sizeof *header, size));
        offset += sizeof *header + size + size % 2;
    }
}

ObjectFacts object_inspect(Session *session, const char *path) {
    ObjectFacts facts = {.path = path};
    Reader reader = {session, &facts, false};
    Text bytes = session_read(session, path, (Location){0})->text;
    if (begins_with(bytes, text_of(ARMAG)))
        read_archive(&reader, bytes);
    else
        read_object(&reader, bytes);
    return facts;
}

const char *note_value(const char *note, const char *key) {
    size_t length = strlen(key);
    return strncmp(note, key, length) == 0 && note[length] == ' ' ? note + length + 1 : NULL;
}
