// Control flow for Graphviz: a cluster for each function, and a node for each block. Blocks where
// paths merge are shaded, and the way to a handler is dashed.
#include "mir/flow.h"
#include "mir/print.h"
#include "mir/spelling.h"
#include "support/capture.h"

// Each line of the label is aligned to the left.
static void print_label_attribute(FILE *stream, Text text) {
    fputs("label=\"", stream);
    for (size_t i = 0; i < text.length; i++) {
        char letter = text.bytes[i];
        if (letter == '\n')
            fputs("\\l", stream);
        else if (letter == '&')
            fputs("&amp;", stream);
        else
            fprintf(stream, letter == '"' || letter == '\\' ? "\\%c" : "%c", letter);
    }
    fputc('"', stream);
}

static Text block_text(Arena *arena, const MirFunction *function, const MirBlock *block) {
    Capture capture;
    FILE *stream = capture_begin(&capture);
    mir_print_label(stream, function, block);
    VECTOR_EACH (instruction, &block->instructions) {
        fputs("\n  ", stream);
        mir_print_instruction(stream, function, instruction);
    }
    fputc('\n', stream);
    return capture_end(&capture, arena);
}

static void draw_edge(FILE *stream, const MirFunction *function, const MirBlock *from,
                      const MirBlock *to, const char *attributes) {
    fprintf(stream, "    f%u_%u -> f%u_%u%s;\n", function->index, from->index, function->index,
            to->index, attributes);
}

static void draw_block(FILE *stream, const Graph *graph, const MirFunction *function,
                       const MirBlock *block) {
    fprintf(stream, "    f%u_%u [", function->index, block->index);
    print_label_attribute(stream, block_text(graph->arena, function, block));
    fputs(graph->predecessors[block->index].count > 1 ? ", style=filled];\n" : "];\n", stream);
    const MirInstruction *terminator = mir_terminator(block);
    if (terminator->opcode == MIR_JUMP)
        draw_edge(stream, function, block, terminator->edges[0].target, "");
    if (terminator->opcode == MIR_BRANCH) {
        draw_edge(stream, function, block, terminator->edges[0].target, " [label=\"true\"]");
        draw_edge(stream, function, block, terminator->edges[1].target, " [label=\"false\"]");
    }
    if (block->handler)
        draw_edge(stream, function, block, block->handler, " [label=\"error\", style=dashed]");
}

static void draw_function(FILE *stream, const MirFunction *function) {
    Arena scratch = {0};
    Capture heading;
    mir_print_heading(capture_begin(&heading), function);
    fprintf(stream, "  subgraph cluster_%u {\n    ", function->index);
    print_label_attribute(stream, capture_end(&heading, &scratch));
    fputs(";\n", stream);
    Graph graph = mir_flow_graph(&scratch, function);
    VECTOR_EACH (block, &function->blocks)
        draw_block(stream, &graph, function, *block);
    fputs("  }\n", stream);
    arena_free(&scratch);
}

void mir_print_dot(FILE *stream, const MirProgram *program) {
    fputs("digraph program {\n"
          "  fontname=monospace;\n"
          "  node [shape=box, fontname=monospace, fillcolor=gray92];\n"
          "  edge [fontname=monospace];\n",
          stream);
    VECTOR_EACH (function, &program->functions)
        if ((*function)->kind == MIR_FUNCTION_DEFINED)
            draw_function(stream, *function);
    fputs("}\n", stream);
}
