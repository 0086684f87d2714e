#include "editor/model/describe.h"

#include "editor/workspace/brackets.h"
#include "support/capture.h"

static void print_type(FILE *stream, const char *inferred, const char *annotation) {
    if (inferred || annotation)
        fprintf(stream, ": %s", inferred ? inferred : annotation);
}

static const char *parameter_text(const Index *index, const Symbol *function, size_t position) {
    SymbolParameter parameter = function->parameters.items[position];
    if (!parameter.name)
        return parameter.annotation ? parameter.annotation : "any";
    Capture capture;
    FILE *stream = capture_begin(&capture);
    fputs(parameter.name, stream);
    const Type *type = symbol_is_local(function)
                           ? parameter.type
                           : type_of_parameter(index->inferred, function->location, position);
    print_type(stream, type_text(index->arena, type), parameter.annotation);
    if (parameter.initial)
        fprintf(stream, " = %s", parameter.initial);
    return capture_end(&capture, index->arena).bytes;
}

static void print_signature(FILE *stream, const Index *index, const Symbol *function,
                            MirNames *parameters) {
    fputc('(', stream);
    for (size_t i = 0; i < function->parameters.count; i++) {
        const char *text = parameter_text(index, function, i);
        fprintf(stream, "%s%s", i > 0 ? ", " : "", text);
        if (parameters)
            VECTOR_PUSH(index->arena, parameters, text);
    }
    fputs(function->is_variadic ? ", ...)" : ")", stream);
    const Type *result = function->is_implicit || symbol_is_local(function)
                             ? NULL
                             : type_of_result(index->inferred, function->location);
    if (!string_equal(function->name, "birth"))
        print_type(stream, type_text(index->arena, result), function->annotation);
}

// A computed field, and a constant of MIR, are functions underneath.
static const Type *type_held(const Index *index, const Symbol *symbol) {
    if (symbol_is_local(symbol) || !symbol->span.page)
        return symbol->type;
    Location box = symbol->container ? symbol->container->location : symbol->location;
    const Type *type = type_of_field(index->inferred, box, symbol->name);
    return type || symbol->is_implicit ? type : type_of_result(index->inferred, symbol->location);
}

const char *symbol_declaration(const Index *index, const Symbol *symbol, const Type *type,
                               MirNames *parameters) {
    Capture capture;
    FILE *stream = capture_begin(&capture);
    if (symbol->keyword)
        fprintf(stream, "%s ", symbol->keyword);
    fputs(symbol->full_name, stream);
    if (symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_METHOD ||
        symbol->parameters.count > 0)
        print_signature(stream, index, symbol, parameters);
    else if (symbol->kind >= SYMBOL_FIELD)
        print_type(stream, type_text(index->arena, type ? type : type_held(index, symbol)),
                   symbol->annotation);
    for (size_t i = 1; symbol->kind == SYMBOL_BOX && i < symbol->lineage.count; i++)
        fprintf(stream, "%s%s", i == 1 ? " from " : ", ", symbol->lineage.items[i]->name);
    return capture_end(&capture, index->arena).bytes;
}

// Comments.

static size_t indentation_end(Text text, size_t start) {
    return start + strspn(text.bytes + start, " \t");
}

static bool is_line_comment(const char *line) {
    return strncmp(line, "//", 2) == 0 || (line[0] == '#' && line[1] != '!');
}

// The start of the comments that end on the line before the one at `start`.
static size_t comments_above(Text text, size_t start) {
    while (start > 0) {
        size_t end = start - 1 - (start > 1 && strncmp(text.bytes + start - 2, "\r\n", 2) == 0);
        size_t line = line_start(text, end);
        end = space_start(text, end);
        if (end >= line + 2 && strncmp(text.bytes + end - 2, "*/", 2) == 0) {
            while (end > 0 && strncmp(text.bytes + end, "/*", 2) != 0)
                end--;
            line = line_start(text, end);
            return indentation_end(text, line) == end ? line : start;
        }
        if (!is_line_comment(text.bytes + indentation_end(text, line)))
            break;
        start = line;
    }
    return start;
}

static size_t comments_end(Text text, size_t start) {
    while (start < text.length && is_line_comment(text.bytes + indentation_end(text, start))) {
        start = line_end(text, start);
        start += strspn(text.bytes + start, "\r");
        start += text.bytes[start] == '\n';
    }
    return start;
}

static const char *without_marks(Arena *arena, Text text, size_t start, size_t end) {
    Capture capture;
    FILE *stream = capture_begin(&capture);
    for (size_t line = start; line < end;
         line += 1 + (strncmp(text.bytes + line, "\r\n", 2) == 0)) {
        size_t first = indentation_end(text, line);
        first += strspn(text.bytes + first, "/#*");
        first += text.bytes[first] == ' ';
        line = line_end(text, line);
        size_t last = space_start(text, line);
        if (last >= first + 2 && strncmp(text.bytes + last - 2, "*/", 2) == 0)
            last = space_start(text, last - 2);
        fprintf(stream, "%.*s\n", last > first ? (int)(last - first) : 0, text.bytes + first);
    }
    Text comment = capture_end(&capture, arena);
    const char *first = comment.bytes + strspn(comment.bytes, "\n");
    const char *last = comment.bytes + space_start(comment, comment.length);
    return first < last ? string_copy(arena, first, (size_t)(last - first)) : "";
}

static const char *trailing_comment(Arena *arena, Text text, size_t offset) {
    size_t end = line_end(text, offset);
    for (Scan scan = {arena, text, offset, {0}}; scan.offset < end;) {
        size_t start = scan.offset;
        if (scan_next(&scan) == PIECE_COMMENT)
            return scan.open.count == 0 ? without_marks(arena, text, start, end) : "";
    }
    return "";
}

const char *symbol_comment(Arena *arena, const Symbol *symbol) {
    if (!symbol->span.page || symbol->kind == SYMBOL_PARAMETER || symbol->kind == SYMBOL_REGISTER)
        return "";
    Text text = page_text(symbol->span.page);
    if (symbol->kind == SYMBOL_FILE)
        return without_marks(arena, text, 0, comments_end(text, 0));
    size_t line = line_start(text, symbol->span.start);
    // The comment is another's if that opens a bracket earlier on the line.
    bool is_first = strcspn(text.bytes + line, "({") >= symbol->span.start - line;
    size_t start = is_first ? comments_above(text, line) : line;
    return start < line ? without_marks(arena, text, start, line)
                        : trailing_comment(arena, text, symbol->span.end);
}
