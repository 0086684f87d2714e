#include "llvm/merge.h"

#include "support/session.h"
#include "support/table.h"

#include <elf.h>

// The widths of each structure's members, for changing their byte order.
#define HEADER_WIDTHS "11111111111111112248884222222"
#define SECTION_WIDTHS "4488884488"
#define SYMBOL_WIDTHS "411288"
#define RELOCATION_WIDTHS "888"

typedef struct Chunk {
    const void *bytes;
    uint64_t size;
    uint64_t offset; // In its section.
} Chunk;

typedef struct Symbol {
    Elf64_Sym entry;
    uint32_t index; // In the output, once symbols are sorted.
} Symbol;

typedef struct Relocation {
    Elf64_Rela entry;
    const Symbol *symbol;
} Relocation;

typedef struct Section {
    const char *name;
    uint16_t index;
    Elf64_Shdr header;
    VECTOR(Chunk) chunks;
    VECTOR(Relocation) relocations;
    Symbol *symbol;
} Section;

typedef struct Merger {
    Arena *arena;
    bool swaps_bytes;
    VECTOR(Section *) sections;
    Table sections_by_name;
    VECTOR(Symbol *) symbols;
    Table globals;
    Section *names; // Of both sections and symbols.
} Merger;

// One of the objects. Its arrays are by its own section numbers.
typedef struct Input {
    const char *bytes;
    size_t section_count;
    Elf64_Shdr *headers;
    Section **outputs;
    uint64_t *offsets; // Where each section starts in its output.
} Input;

// Copies an array of structures between the target's byte order and the host's.
static void *convert(const Merger *merger, const void *items, size_t size, const char *widths) {
    const char *original = items;
    char *copy = arena_copy(merger->arena, items, size, 1);
    for (size_t start = 0, member = 0; merger->swaps_bytes && start < size; member++) {
        size_t width = (size_t)(widths[member % strlen(widths)] - '0');
        for (size_t i = 0; i < width; i++)
            copy[start + i] = original[start + width - 1 - i];
        start += width;
    }
    return copy;
}

static uint64_t align_up(uint64_t offset, uint64_t alignment) {
    return alignment > 1 ? (offset + alignment - 1) / alignment * alignment : offset;
}

// Gives the chunk's offset. `bytes` is NULL in a section that takes no room in the file.
static uint64_t append(Merger *merger, Section *section, const void *bytes, uint64_t size,
                       uint64_t alignment) {
    Chunk chunk = {bytes, size, align_up(section->header.sh_size, alignment)};
    section->header.sh_size = chunk.offset + size;
    if (alignment > section->header.sh_addralign)
        section->header.sh_addralign = alignment;
    if (bytes)
        VECTOR_PUSH(merger->arena, &section->chunks, chunk);
    return chunk.offset;
}

static uint32_t add_name(Merger *merger, const char *name) {
    return (uint32_t)append(merger, merger->names, name, strlen(name) + 1, 1);
}

static Symbol *add_symbol(Merger *merger, Elf64_Sym entry) {
    Symbol *symbol = ARENA_NEW(merger->arena, Symbol);
    symbol->entry = entry;
    VECTOR_PUSH(merger->arena, &merger->symbols, symbol);
    return symbol;
}

static Section *add_section(Merger *merger, const char *name, Elf64_Shdr header) {
    Section *section = ARENA_NEW(merger->arena, Section);
    *section = (Section){name, (uint16_t)merger->sections.count, .header = header};
    VECTOR_PUSH(merger->arena, &merger->sections, section);
    return section;
}

// Reading

static void read_section(Merger *merger, Input *input, size_t index, const char *name) {
    const Elf64_Shdr *header = &input->headers[index];
    if (header->sh_flags & (SHF_GROUP | SHF_LINK_ORDER))
        fail_internally("cannot merge the section '%s'", name);
    Section *section = table_get(&merger->sections_by_name, text_of(name));
    // Every part has the same attributes, and a second copy would be malformed.
    if (section && string_equal(name, ".riscv.attributes")) {
        input->outputs[index] = section;
        return;
    }
    if (!section) {
        section = add_section(merger, name, *header);
        section->header.sh_size = 0;
        section->symbol =
            add_symbol(merger, (Elf64_Sym){.st_info = STT_SECTION, .st_shndx = section->index});
        table_set(merger->arena, &merger->sections_by_name, text_of(name), section);
    }
    const char *bytes = header->sh_type == SHT_NOBITS ? NULL : input->bytes + header->sh_offset;
    input->outputs[index] = section;
    input->offsets[index] = append(merger, section, bytes, header->sh_size, header->sh_addralign);
}

static Symbol *read_symbol(Merger *merger, const Input *input, Elf64_Sym entry, const char *name) {
    if (entry.st_shndx != SHN_UNDEF && entry.st_shndx < SHN_LORESERVE) {
        const Section *section = input->outputs[entry.st_shndx];
        if (ELF64_ST_TYPE(entry.st_info) == STT_SECTION)
            return section->symbol;
        entry.st_value += input->offsets[entry.st_shndx];
        entry.st_shndx = section->index;
    }
    bool is_global = ELF64_ST_BIND(entry.st_info) != STB_LOCAL;
    Symbol *symbol = is_global ? table_get(&merger->globals, text_of(name)) : NULL;
    entry.st_name = symbol ? symbol->entry.st_name : add_name(merger, name);
    if (entry.st_shndx != SHN_UNDEF && ELF64_ST_VISIBILITY(entry.st_other) == STV_HIDDEN)
        entry.st_info = ELF64_ST_INFO(STB_LOCAL, ELF64_ST_TYPE(entry.st_info));
    if (!symbol)
        symbol = add_symbol(merger, entry);
    else if (entry.st_shndx != SHN_UNDEF)
        symbol->entry = entry;
    if (is_global)
        table_set(merger->arena, &merger->globals, text_of(name), symbol);
    return symbol;
}

static void *read_table(const Merger *merger, const Input *input, const Elf64_Shdr *header,
                        const char *widths) {
    return convert(merger, input->bytes + header->sh_offset, header->sh_size, widths);
}

static void read_relocations(Merger *merger, const Input *input, const Elf64_Shdr *header,
                             const Elf64_Sym *entries, Symbol *const *symbols) {
    const Elf64_Rela *table = read_table(merger, input, header, RELOCATION_WIDTHS);
    for (size_t i = 0; i < header->sh_size / sizeof *table; i++) {
        size_t symbol = ELF64_R_SYM(table[i].r_info);
        Relocation relocation = {table[i], symbols[symbol]};
        relocation.entry.r_offset += input->offsets[header->sh_info];
        if (ELF64_ST_TYPE(entries[symbol].st_info) == STT_SECTION)
            relocation.entry.r_addend += (int64_t)input->offsets[entries[symbol].st_shndx];
        VECTOR_PUSH(merger->arena, &input->outputs[header->sh_info]->relocations, relocation);
    }
}

static void read_references(Merger *merger, const Input *input, const Elf64_Shdr *symbol_table) {
    const Elf64_Sym *entries = read_table(merger, input, symbol_table, SYMBOL_WIDTHS);
    const char *names = input->bytes + input->headers[symbol_table->sh_link].sh_offset;
    size_t count = symbol_table->sh_size / sizeof *entries;
    Symbol **symbols = ARENA_ARRAY(merger->arena, Symbol *, count);
    symbols[0] = merger->symbols.items[0];
    for (size_t i = 1; i < count; i++)
        symbols[i] = read_symbol(merger, input, entries[i], names + entries[i].st_name);
    for (size_t i = 1; i < input->section_count; i++)
        if (input->headers[i].sh_type == SHT_RELA)
            read_relocations(merger, input, &input->headers[i], entries, symbols);
}

static void read_object(Merger *merger, const char *bytes) {
    const Elf64_Ehdr *header = convert(merger, bytes, sizeof *header, HEADER_WIDTHS);
    size_t count = header->e_shnum;
    Input input = {
        bytes, count,
        convert(merger, bytes + header->e_shoff, count * sizeof(Elf64_Shdr), SECTION_WIDTHS),
        ARENA_ARRAY(merger->arena, Section *, count), ARENA_ARRAY(merger->arena, uint64_t, count)};
    const char *names = bytes + input.headers[header->e_shstrndx].sh_offset;
    for (size_t i = 1; i < count; i++) {
        uint32_t type = input.headers[i].sh_type;
        if (type != SHT_SYMTAB && type != SHT_STRTAB && type != SHT_RELA)
            read_section(merger, &input, i, names + input.headers[i].sh_name);
    }
    for (size_t i = 1; i < count; i++)
        if (input.headers[i].sh_type == SHT_SYMTAB)
            read_references(merger, &input, &input.headers[i]);
}

// Writing

static void append_table(Merger *merger, Section *section, const void *items, size_t count,
                         const char *widths) {
    size_t size = count * section->header.sh_entsize;
    append(merger, section, convert(merger, items, size, widths), size, sizeof(uint64_t));
}

// ELF wants the local symbols first.
static const Section *add_symbol_table(Merger *merger) {
    Elf64_Shdr header = {
        .sh_type = SHT_SYMTAB, .sh_link = merger->names->index, .sh_entsize = sizeof(Elf64_Sym)};
    VECTOR_EACH (symbol, &merger->symbols)
        header.sh_info += ELF64_ST_BIND((*symbol)->entry.st_info) == STB_LOCAL;
    Elf64_Sym *table = ARENA_ARRAY(merger->arena, Elf64_Sym, merger->symbols.count);
    uint32_t next[] = {0, header.sh_info};
    VECTOR_EACH (symbol, &merger->symbols) {
        (*symbol)->index = next[ELF64_ST_BIND((*symbol)->entry.st_info) != STB_LOCAL]++;
        table[(*symbol)->index] = (*symbol)->entry;
    }
    Section *section = add_section(merger, ".symtab", header);
    append_table(merger, section, table, merger->symbols.count, SYMBOL_WIDTHS);
    return section;
}

static void add_relocation_table(Merger *merger, const Section *target, const Section *symbols) {
    Elf64_Rela *table = ARENA_ARRAY(merger->arena, Elf64_Rela, target->relocations.count);
    for (size_t i = 0; i < target->relocations.count; i++) {
        const Relocation *relocation = &target->relocations.items[i];
        table[i] = relocation->entry;
        table[i].r_info = ELF64_R_INFO(relocation->symbol->index, ELF64_R_TYPE(table[i].r_info));
    }
    Section *section = add_section(merger, string_format(merger->arena, ".rela%s", target->name),
                                   (Elf64_Shdr){.sh_type = SHT_RELA,
                                                .sh_flags = SHF_INFO_LINK,
                                                .sh_link = symbols->index,
                                                .sh_info = target->index,
                                                .sh_entsize = sizeof *table});
    append_table(merger, section, table, target->relocations.count, RELOCATION_WIDTHS);
}

static Text write_object(Merger *merger, Elf64_Ehdr header) {
    size_t count = merger->sections.count;
    Elf64_Shdr *headers = ARENA_ARRAY(merger->arena, Elf64_Shdr, count);
    for (size_t i = 1; i < count; i++)
        merger->sections.items[i]->header.sh_name =
            add_name(merger, merger->sections.items[i]->name);
    uint64_t size = sizeof header + count * sizeof *headers;
    for (size_t i = 1; i < count; i++) {
        headers[i] = merger->sections.items[i]->header;
        headers[i].sh_offset = align_up(size, headers[i].sh_addralign);
        size = headers[i].sh_offset + (headers[i].sh_type == SHT_NOBITS ? 0 : headers[i].sh_size);
    }
    header.e_shoff = sizeof header;
    header.e_shnum = (uint16_t)count;
    header.e_shstrndx = merger->names->index;
    char *bytes = ARENA_ARRAY(merger->arena, char, size);
    memcpy(bytes, convert(merger, &header, sizeof header, HEADER_WIDTHS), sizeof header);
    memcpy(bytes + header.e_shoff,
           convert(merger, headers, count * sizeof *headers, SECTION_WIDTHS),
           count * sizeof *headers);
    for (size_t i = 1; i < count; i++)
        VECTOR_EACH (chunk, &merger->sections.items[i]->chunks)
            memcpy(bytes + headers[i].sh_offset + chunk->offset, chunk->bytes, chunk->size);
    return (Text){bytes, size};
}

Text merge_objects(Arena *arena, const Text *objects, size_t count) {
    const char host_order = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? ELFDATA2MSB : ELFDATA2LSB;
    Merger merger = {arena, .swaps_bytes = objects[0].bytes[EI_DATA] != host_order};
    // Each of ELF's tables starts with an empty entry.
    add_section(&merger, "", (Elf64_Shdr){0});
    add_symbol(&merger, (Elf64_Sym){0});
    merger.names = add_section(&merger, ".strtab", (Elf64_Shdr){.sh_type = SHT_STRTAB});
    add_name(&merger, "");
    for (size_t i = 0; i < count; i++)
        read_object(&merger, objects[i].bytes);
    const Section *symbols = add_symbol_table(&merger);
    for (size_t i = 0; i < symbols->index; i++)
        if (merger.sections.items[i]->relocations.count > 0)
            add_relocation_table(&merger, merger.sections.items[i], symbols);
    const Elf64_Ehdr *header = convert(&merger, objects[0].bytes, sizeof *header, HEADER_WIDTHS);
    return write_object(&merger, *header);
}
