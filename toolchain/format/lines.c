#include "format/lines.h"

#include "support/capture.h"

enum {
    INDENT_WIDTH = 2,
    LINE_WIDTH = 100
};

void line_append(Arena *arena, Line *line, Text text) {
    for (size_t i = 0; i < text.length; i++)
        VECTOR_PUSH(arena, &line->code, text.bytes[i]);
}

// The column after the text, counted in code points.
static size_t column_after(size_t column, Text text) {
    for (size_t i = 0; i < text.length; i++) {
        bool starts_character = (text.bytes[i] & 0xc0) != 0x80;
        column = text.bytes[i] == '\n' ? 0 : column + starts_character;
    }
    return column;
}

static size_t code_width(const Line *line) {
    return column_after((size_t)line->level * INDENT_WIDTH,
                        (Text){line->code.items, line->code.count});
}

static size_t larger(size_t left, size_t right) {
    return left > right ? left : right;
}

// Lines whose comments start in one column.
typedef struct Run {
    size_t end;
    size_t column;
} Run;

// A run ends at a line without a comment, or where aligning would make a line too long.
static Run find_run(Lines lines, size_t first) {
    Run run = {first, 0};
    for (size_t widest = 0; run.end < lines.count; run.end++) {
        const Line *line = &lines.items[run.end];
        size_t column = larger(run.column, code_width(line) + 1);
        widest = larger(widest, column_after(0, line->comment));
        if (line->comment.length == 0 || (run.end > first && column + widest > LINE_WIDTH))
            break;
        run.column = column;
    }
    return run;
}

Text lines_join(Arena *arena, Lines lines, const char *line_end) {
    Capture capture;
    FILE *stream = capture_begin(&capture);
    Run run = {0};
    for (size_t i = 0; i < lines.count; i++) {
        const Line *line = &lines.items[i];
        if (line->code.count > 0) {
            fprintf(stream, "%*s", (int)line->level * INDENT_WIDTH, "");
            fwrite(line->code.items, 1, line->code.count, stream);
        }
        if (line->comment.length > 0) {
            run = i < run.end ? run : find_run(lines, i);
            fprintf(stream, "%*s", (int)(run.column - code_width(line)), "");
            fwrite(line->comment.bytes, 1, line->comment.length, stream);
        }
        fputs(line_end, stream);
    }
    return capture_end(&capture, arena);
}
