#include "editor/workspace/lines.h"

#include "support/utf8.h"

Lines lines_of(Arena *arena, Text text) {
    Lines lines = {.text = text};
    VECTOR_PUSH(arena, &lines.starts, 0);
    VECTOR_PUSH(arena, &lines.compiler_starts, 0);
    for (uint32_t next = 1; next <= text.length; next++) {
        char byte = text.bytes[next - 1];
        if (byte == '\n')
            VECTOR_PUSH(arena, &lines.compiler_starts, next);
        if (byte == '\n' || (byte == '\r' && (next == text.length || text.bytes[next] != '\n')))
            VECTOR_PUSH(arena, &lines.starts, next);
    }
    return lines;
}

static bool is_line_break(char byte) {
    return byte == '\n' || byte == '\r';
}

size_t line_start(Text text, size_t offset) {
    while (offset > 0 && !is_line_break(text.bytes[offset - 1]))
        offset--;
    return offset;
}

size_t line_end(Text text, size_t offset) {
    while (offset < text.length && !is_line_break(text.bytes[offset]))
        offset++;
    return offset;
}

// Passes a character, and gives its number of code units. A malformed byte counts as one.
static uint32_t pass_character(Text text, size_t *offset) {
    size_t length = utf8_character_length((Text){text.bytes + *offset, text.length - *offset});
    *offset += length > 0 ? length : 1;
    return length == 4 ? 2 : 1;
}

Position lines_position(const Lines *lines, size_t offset) {
    size_t low = 0;
    for (size_t high = lines->starts.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (lines->starts.items[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    Position position = {(uint32_t)low, low == 0 && lines->follows_mark};
    for (size_t next = lines->starts.items[low]; next < offset && next < lines->text.length;)
        position.character += pass_character(lines->text, &next);
    return position;
}

size_t lines_offset(const Lines *lines, Position position) {
    if (position.line >= lines->starts.count)
        return lines->text.length;
    size_t offset = lines->starts.items[position.line];
    size_t end = line_end(lines->text, offset);
    uint32_t character = position.line == 0 && lines->follows_mark;
    while (character < position.character && offset < end)
        character += pass_character(lines->text, &offset);
    return offset;
}

size_t lines_offset_of_column(const Lines *lines, uint32_t line, uint32_t column) {
    if (line == 0)
        return 0;
    if (line > lines->compiler_starts.count)
        return lines->text.length;
    size_t offset = lines->compiler_starts.items[line - 1] + (column > 0 ? column - 1 : 0);
    size_t end = line < lines->compiler_starts.count ? lines->compiler_starts.items[line] - 1
                                                     : lines->text.length;
    return offset < end ? offset : end;
}
