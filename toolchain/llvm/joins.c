// Where LIR's join arguments become PHIs. Each block parameter is a PHI at the head of its block,
// and each edge adds one input to it. Only reachable blocks are translated, so no PHI is empty.
#include "llvm/unit.h"

#include "support/utf8.h"

#include <cJSON.h>
#include <string.h>

void translation_form_phis(Translation *translation, const LirBlock *block) {
    LLVMBuilderRef builder = translation->unit->builder;
    LLVMPositionBuilderAtEnd(builder, translation->blocks[block->index]);
    VECTOR_EACH (parameter, &block->parameters) {
        LirType type = translation->lir->values.items[*parameter].type;
        translation->values[*parameter] =
            LLVMBuildPhi(builder, unit_type(translation->unit, type), "");
    }
}

static LLVMBasicBlockRef add_detour(const Translation *translation, LLVMBasicBlockRef target) {
    LLVMBuilderRef builder = translation->unit->builder;
    LLVMBasicBlockRef current = LLVMGetInsertBlock(builder);
    LLVMBasicBlockRef detour =
        LLVMInsertBasicBlockInContext(translation->unit->context, target, "edge");
    LLVMPositionBuilderAtEnd(builder, detour);
    LLVMBuildBr(builder, target);
    LLVMPositionBuilderAtEnd(builder, current);
    return detour;
}

LLVMBasicBlockRef translation_follow_edge(Translation *translation, const LirBlock *from,
                                          const LirEdge *edge) {
    uint32_t index = edge->target->index;
    LLVMBasicBlockRef predecessor = translation->blocks[from->index];
    LLVMBasicBlockRef successor = translation->blocks[index];
    // A PHI tells its inputs apart by block, so a second edge to it needs a block of its own.
    if (translation->latest_predecessors[index] == from && edge->arguments.count > 0) {
        successor = add_detour(translation, successor);
        predecessor = successor;
    }
    translation->latest_predecessors[index] = from;
    for (size_t i = 0; i < edge->arguments.count; i++)
        LLVMAddIncoming(translation->values[edge->target->parameters.items[i]],
                        &translation->values[edge->arguments.items[i]], &predecessor, 1);
    return successor;
}

// cJSON copies any bytes, but JSON is UTF-8.
static void add_string(const Translation *translation, cJSON *object, const char *key,
                       const char *string) {
    char *copy = string_copy(translation->arena, string, strlen(string));
    for (char *next = copy, *end = copy + strlen(copy); next < end;) {
        size_t length = utf8_character_length((Text){next, (size_t)(end - next)});
        if (length == 0)
            *next = '?';
        next += length;
    }
    if (!cJSON_AddStringToObject(object, key, copy))
        out_of_memory();
}

static void add_message(const Translation *translation, cJSON *object, const char *key,
                        char *message) {
    add_string(translation, object, key, message);
    LLVMDisposeMessage(message);
}

static const char *name_of(LLVMValueRef value) {
    size_t length;
    return LLVMGetValueName2(value, &length);
}

static cJSON *describe_input(const Translation *translation, LLVMValueRef phi, unsigned index) {
    cJSON *input = cJSON_CreateObject();
    LLVMValueRef value = LLVMGetIncomingValue(phi, index);
    add_string(translation, input, "block",
               LLVMGetBasicBlockName(LLVMGetIncomingBlock(phi, index)));
    if (LLVMIsConstant(value) && !LLVMIsAGlobalValue(value)) {
        char *typed = LLVMPrintValueToString(value);
        add_string(translation, input, "value", strchr(typed, ' ') + 1);
        LLVMDisposeMessage(typed);
    } else {
        char sigil = LLVMIsAGlobalValue(value) ? '@' : '%';
        add_string(translation, input, "value",
                   string_format(translation->arena, "%c%s", sigil, name_of(value)));
    }
    return input;
}

static void trace_phi(const Translation *translation, LirValue parameter) {
    LLVMValueRef phi = translation->values[parameter];
    const LirSymbol *function = translation->lir;
    const char *name = function->values.items[parameter].name;
    cJSON *line = cJSON_CreateObject();
    add_string(translation, line, "function",
               function->source_name ? function->source_name : function->name);
    add_string(translation, line, "block", LLVMGetBasicBlockName(LLVMGetInstructionParent(phi)));
    add_string(translation, line, "register", name ? name : name_of(phi));
    add_message(translation, line, "type", LLVMPrintTypeToString(LLVMTypeOf(phi)));
    cJSON *inputs = cJSON_AddArrayToObject(line, "inputs");
    if (!inputs)
        out_of_memory();
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        cJSON_AddItemToArray(inputs, describe_input(translation, phi, i));
    char *text = cJSON_PrintUnformatted(line);
    if (!text)
        out_of_memory();
    fprintf(translation->unit->options->phi_trace, "%s\n", text);
    cJSON_free(text);
    cJSON_Delete(line);
}

void translation_trace_phis(const Translation *translation, const LirBlock *block) {
    VECTOR_EACH (parameter, &block->parameters)
        trace_phi(translation, *parameter);
}
