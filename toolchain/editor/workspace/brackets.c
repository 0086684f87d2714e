#include "editor/workspace/brackets.h"

#include "editor/workspace/lines.h"

#include <ctype.h>

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

size_t word_start(Text text, size_t offset) {
    while (offset > 0 && is_word_byte(text.bytes[offset - 1]))
        offset--;
    return offset;
}

size_t word_end(Text text, size_t offset) {
    while (offset < text.length && is_word_byte(text.bytes[offset]))
        offset++;
    return offset;
}

size_t space_start(Text text, size_t offset) {
    while (offset > 0 && isspace((unsigned char)text.bytes[offset - 1]))
        offset--;
    return offset;
}

static bool sees(const Scan *scan, const char *prefix) {
    return strncmp(scan->text.bytes + scan->offset, prefix, strlen(prefix)) == 0;
}

static void pass(Scan *scan, size_t count) {
    size_t left = scan->text.length - scan->offset;
    scan->offset += count < left ? count : left;
}

static void pass_through(Scan *scan, const char *closer, bool has_escapes) {
    while (scan->offset < scan->text.length && !sees(scan, closer))
        pass(scan, has_escapes && sees(scan, "\\") ? 2 : 1);
    pass(scan, strlen(closer));
}

static Piece pass_template_text(Scan *scan) {
    if (!sees(scan, "`") && !sees(scan, "${")) {
        pass(scan, sees(scan, "\\") ? 2 : 1);
        return PIECE_STRING;
    }
    if (sees(scan, "`"))
        scan->open.count--;
    else
        VECTOR_PUSH(scan->arena, &scan->open, (Bracket){++scan->offset, '}', 0});
    pass(scan, 1);
    return PIECE_SYMBOL;
}

static void note_symbol(Scan *scan, char symbol) {
    static const char openers[] = "([{`";
    static const char closers[] = ")]}`";
    const char *opener = memchr(openers, symbol, sizeof openers - 1);
    Bracket *innermost = scan->open.count > 0 ? &VECTOR_LAST(&scan->open) : NULL;
    if (opener)
        VECTOR_PUSH(scan->arena, &scan->open,
                    (Bracket){scan->offset - 1, closers[opener - openers], 0});
    else if (innermost && symbol == ',')
        innermost->comma_count++;
    for (size_t i = scan->open.count; !opener && i-- > 0;)
        if (scan->open.items[i].closer == symbol) { // Any inside it were never closed.
            scan->open.count = i;
            return;
        }
}

static bool is_in_template(const Scan *scan) {
    return scan->open.count > 0 && VECTOR_LAST(&scan->open).closer == '`';
}

Piece scan_next(Scan *scan) {
    if (is_in_template(scan))
        return pass_template_text(scan);
    char first = scan->text.bytes[scan->offset++];
    if (first == '#' || (first == '/' && sees(scan, "/"))) {
        scan->offset = line_end(scan->text, scan->offset);
        return PIECE_COMMENT;
    }
    if (first == '/' && sees(scan, "*")) {
        pass(scan, 1);
        pass_through(scan, "*/", false);
        return PIECE_COMMENT;
    }
    if (first == '"' || first == '\'') {
        pass_through(scan, (char[]){first, '\0'}, true);
        return PIECE_STRING;
    }
    if (is_word_byte(first)) {
        scan->offset = word_end(scan->text, scan->offset);
        return PIECE_WORD;
    }
    note_symbol(scan, first);
    return isspace((unsigned char)first) ? PIECE_SPACE : PIECE_SYMBOL;
}

bool scan_up_to(Scan *scan, size_t offset) {
    Piece last = PIECE_SPACE;
    while (scan->offset < offset)
        last = scan_next(scan);
    return last != PIECE_COMMENT && !(last == PIECE_STRING && scan->offset > offset) &&
           !is_in_template(scan);
}

size_t end_of_item(Arena *arena, Text text, size_t offset) {
    Scan scan = {arena, text, offset, {0}};
    size_t end = offset;
    while (scan.offset < text.length) {
        const char *next = text.bytes + scan.offset;
        bool ends_line = strchr("\r\n", *next) && next[strspn(next, " \t\r\n")] != '{';
        if (scan.open.count == 0 && (ends_line || strchr(",;)]}", *next)))
            break;
        if (scan_next(&scan) > PIECE_COMMENT)
            end = scan.offset;
    }
    return end;
}
