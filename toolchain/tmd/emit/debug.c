#include "tmd/emit/debug.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

// Each kind of entry is its number, tag, whether it has children, then attributes with their forms.
static const char abbreviations[] =
    "\t.section .debug_abbrev\n.Labbreviations:\n"
    // The unit: producer, language, name, folder, first address, length, lines.
    "\t.byte 1,0x11,1, 0x25,8, 0x13,0xb, 3,8, 0x1b,8, 0x11,1, 0x12,7, 0x10,0x17, 0,0\n"
    // A function: name, file, line, first address, length, frame base.
    "\t.byte 2,0x2e,1, 3,8, 0x3a,0xf, 0x3b,0xf, 0x11,1, 0x12,7, 0x40,0x18, 0,0\n"
    // A variable: name, type, location.
    "\t.byte 3,0x34,0, 3,8, 0x49,0x13, 2,0x18, 0,0\n";

static void write_name(AssemblyWriter *writer, const char *name) {
    write_text(writer, "\t.asciz ");
    write_string(writer, text_of(name));
    write_text(writer, "\n");
}

static bool has_source(const LirSymbol *symbol) {
    return symbol->source_name && symbol->location.source;
}

void debug_begin_unit(Session *session, AssemblyWriter *writer, const LirModule *module,
                      bool is_big_endian) {
    const char *path = "";
    for (size_t i = module->symbols.count; i-- > 0;)
        if (has_source(module->symbols.items[i]))
            path = module->symbols.items[i]->location.source->path;
    char folder[PATH_MAX];
    if (!getcwd(folder, sizeof folder))
        fail_at(session, (Location){0}, "cannot name the working folder: %s", strerror(errno));
    write_text(writer, abbreviations);
    write_text(writer, debug_type_abbreviations);
    write_text(writer, "\t.byte 0\n");
    // Debuggers know no language of ours, so it is given as C11.
    write_text(writer, "\t.section .debug_line\n.Llines:\n"
                       "\t.section .debug_info\n"
                       ".Lunit:\t.4byte .Lunit_end-.Lunit-4\n"
                       "\t.2byte 4; .4byte .Labbreviations; .byte 8\n"
                       "\t.byte 1; .asciz \"Mir14\"; .byte 0x1d\n");
    write_name(writer, path);
    write_name(writer, folder);
    write_text(writer, "\t.8byte .Lcode,.Lcode_end-.Lcode; .4byte .Llines\n");
    debug_write_types(writer, is_big_endian);
}

bool debug_has_lines(const LirSymbol *function) {
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (instruction, &(*block)->instructions)
            if (instruction->location.source)
                return true;
    return function->location.source != NULL;
}

void debug_add_function(AssemblyWriter *writer, const CodeFunction *function,
                        int64_t frame_address_offset) {
    const LirSymbol *symbol = function->symbol;
    if (!has_source(symbol))
        return;
    uint32_t file = writer_file_number(writer, symbol->location.source);
    write_text(writer, "\t.pushsection .debug_info\n\t.byte 2\n");
    write_name(writer, symbol->source_name);
    // The assembler for RISC-V takes one number in each .uleb128.
    fprintf(writer->stream, "\t.uleb128 %u; .uleb128 %u\n", file, symbol->location.line);
    // The frame base is DW_OP_call_frame_cfa.
    fprintf(writer->stream, "\t.8byte .Lf%u,.Le%u-.Lf%u; .byte 1,0x9c\n", symbol->index,
            symbol->index, symbol->index);
    for (size_t i = 0; i < symbol->slots.count; i++) {
        const LirSlot *slot = &symbol->slots.items[i];
        if (!slot->variable || slot->display == LIR_DISPLAY_NONE)
            continue;
        write_text(writer, "\t.byte 3\n");
        write_name(writer, slot->variable);
        // Its location is DW_OP_fbreg.
        write_number(writer, "\t.4byte .Ltype", slot->display, "-.Lunit; .byte 2f-1f\n");
        write_number(writer, "1:\t.byte 0x91; .sleb128 ",
                     function->slot_offsets[i] + frame_address_offset, "\n2:\n");
    }
    write_text(writer, "\t.byte 0\n\t.popsection\n");
}

void debug_end_unit(AssemblyWriter *writer) {
    write_text(writer, "\t.section .debug_info\n\t.byte 0\n.Lunit_end:\n");
}
