// --trace: each instruction with the values that it reads, then its result on a line of its own.
#include "mir/print.h"
#include "mir/spelling.h"
#include "vm/machine.h"

enum {
    LONGEST_SHOWN_STRING = 60
};

// A box shows only its type, since its toString() is part of the program.
static void show(const Vm *vm, Value value) {
    FILE *stream = vm->options.trace;
    if (value.tag == TAG_BOX) {
        fprintf(stream, "<%s>", mir14_name_of_type(vm->runtime, value));
        return;
    }
    StringScratch scratch;
    StringWord text = mir14_to_string(vm->runtime, value);
    StringView view = string_view(text, &scratch);
    if (value.tag == TAG_STRING) {
        bool is_cut = view.length > LONGEST_SHOWN_STRING;
        mir_print_string(stream, (Text){view.bytes, is_cut ? LONGEST_SHOWN_STRING : view.length});
        fputs(is_cut ? "..." : "", stream);
    } else {
        bool looks_like_int = view.bytes[strspn(view.bytes, "-0123456789")] == '\0';
        fprintf(stream, "%s%s", view.bytes, value.tag == TAG_FLOAT && looks_like_int ? ".0" : "");
    }
    string_release(vm->runtime, text);
}

static void show_register(const Vm *vm, const Site *site, MirRegister reg, Value value) {
    fprintf(vm->options.trace, "%%%s = ", site->routine->function->registers.items[reg].name);
    show(vm, value);
}

static void show_instruction(const Vm *vm, const Operation *operation, Value *frame) {
    FILE *stream = vm->options.trace;
    const Site *site = operation->site;
    const MirInstruction *instruction = site->instruction;
    Location place = mir_origin(instruction);
    fprintf(stream, "%s:%u: %s: ", place.source->path, place.line, site->routine->function->name);
    mir_print_instruction(stream, site->routine->function, instruction);
    const char *separator = "  // ";
    for (size_t i = 0; i < instruction->operands.count; i++) {
        if (instruction->operands.items[i].kind != MIR_OPERAND_REGISTER)
            continue;
        fputs(separator, stream);
        show_register(vm, site, instruction->operands.items[i].reg,
                      vm_read(vm, frame, operation->operands[i]));
        separator = ", ";
    }
}

void vm_trace(const Vm *vm, const Operation *operation, Value *frame) {
    mir14_flush(vm->runtime); // So that the program's output appears where it was made.
    flockfile(vm->options.trace);
    if (operation->code == CODE_TRACE) {
        show_instruction(vm, operation, frame);
    } else {
        fputs("    ", vm->options.trace);
        show_register(vm, operation->site, operation->site->instruction->result,
                      vm_read(vm, frame, operation->result));
    }
    fputc('\n', vm->options.trace);
    funlockfile(vm->options.trace);
}
