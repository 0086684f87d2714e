#include "format/layout.h"

#include "format/lines.h"

typedef struct Comment {
    Text text;
    size_t breaks_before;
    bool is_block;
} Comment;

// What the source has before a word.
typedef struct Gap {
    VECTOR(Comment) comments;
    size_t last_breaks; // After any comments.
    bool has_break;
    bool has_semicolon;
} Gap;

// A pair of brackets, or the file. Its numbers are levels of indentation.
typedef struct Nest {
    uint32_t outer;  // Of its closing bracket.
    uint32_t inner;  // Of its items.
    uint32_t item;   // Of the line on which its current item began.
    uint32_t header; // Of the line on which the header of its next block began.
    bool is_tall;    // Its contents begin a line, and so does its closing bracket.
    bool is_block;
} Nest;

typedef struct Layout {
    Arena *arena;
    Words words;
    Gap *gaps;     // One for each word.
    bool *is_tall; // For each opening bracket.
    VECTOR(Nest) nests;
    Lines lines;
    const Word *line_starter; // The first word of the last line that has any.
    bool follows_opener;      // Nothing has a line of its own since an opening bracket.
} Layout;

static bool is_opener(const Word *word) {
    return word->bracket == BRACKET_OPENS_LIST || word->bracket == BRACKET_OPENS_BLOCK;
}

// Gives the end of the comment that starts there.
static const char *read_comment(Arena *arena, Gap *gap, const char *start, const char *limit) {
    bool is_block = start[0] == '/' && start[1] == '*';
    const char *end = is_block ? (char *)memmem(start + 2, (size_t)(limit - start) - 2, "*/", 2) + 2
                               : start + strcspn(start, "\r\n");
    Text text = {start, (size_t)(end - start)};
    while (start[text.length - 1] == ' ' || start[text.length - 1] == '\t')
        text.length--;
    VECTOR_PUSH(arena, &gap->comments, (Comment){text, gap->last_breaks, is_block});
    gap->last_breaks = 0;
    return end;
}

static Gap read_gap(Arena *arena, const char *next, const char *end) {
    Gap gap = {0};
    while (next < end) {
        bool is_break = *next == '\n' || (*next == '\r' && next[1] != '\n');
        gap.last_breaks += is_break;
        gap.has_break |= is_break;
        gap.has_semicolon |= *next == ';';
        next = *next == '#' || *next == '/' ? read_comment(arena, &gap, next, end) : next + 1;
    }
    return gap;
}

static void read_gaps(Layout *layout, const char *start) {
    layout->gaps = ARENA_ARRAY(layout->arena, Gap, layout->words.count);
    for (size_t i = 0; i < layout->words.count; i++) {
        Text text = layout->words.items[i].text;
        layout->gaps[i] = read_gap(layout->arena, start, text.bytes);
        start = text.bytes + text.length;
    }
}

// A block is tall if it spans lines, and a list if a line ends just within one of its brackets.
static void find_tall_brackets(Layout *layout) {
    layout->is_tall = ARENA_ARRAY(layout->arena, bool, layout->words.count);
    VECTOR(size_t) openers = {0};
    size_t last_break = 0;
    for (size_t i = 0; i < layout->words.count; i++) {
        const Word *word = &layout->words.items[i];
        last_break = layout->gaps[i].has_break ? i : last_break;
        if (is_opener(word)) {
            VECTOR_PUSH(layout->arena, &openers, i);
        } else if (word->bracket == BRACKET_CLOSES && openers.count > 0) {
            size_t opener = VECTOR_POP(&openers);
            bool is_block = layout->words.items[opener].bracket == BRACKET_OPENS_BLOCK;
            layout->is_tall[opener] =
                is_block ? last_break > opener
                         : layout->gaps[opener + 1].has_break || layout->gaps[i].has_break;
        }
    }
}

static uint32_t level_of(const Nest *nest, const Word *word) {
    if (word->bracket == BRACKET_CLOSES || word->place == PLACE_LABEL)
        return nest->outer;
    if (word->place == PLACE_CLAUSE || word->place == PLACE_BODY)
        return nest->header;
    return word->place == PLACE_CONTINUATION ? nest->item + 1 : nest->inner;
}

// Whether the word goes on the line before, even if the author broke it.
static bool joins(const Layout *layout, const Word *word, const Gap *gap) {
    if (gap->comments.count > 0)
        return false;
    if (word->bracket == BRACKET_CLOSES)
        return is_opener(word - 1);
    if (word->place == PLACE_CLAUSE)
        return layout->line_starter->bracket == BRACKET_CLOSES &&
               word[-1].bracket == BRACKET_CLOSES;
    return word->place == PLACE_BODY;
}

// Whether the word begins a line, even if the author did not break it.
static bool needs_line(const Nest *nest, const Word *word) {
    if (word->bracket == BRACKET_CLOSES || is_opener(word - 1))
        return nest->is_tall;
    return nest->is_tall && nest->is_block &&
           (word->place == PLACE_ITEM || word->place == PLACE_STATEMENT ||
            word->place == PLACE_LABEL);
}

static void append(Layout *layout, Text text) {
    line_append(layout->arena, &VECTOR_LAST(&layout->lines), text);
}

static void start_line(Layout *layout, uint32_t level, bool follows_blank) {
    if (follows_blank && layout->lines.count > 0 && !layout->follows_opener)
        VECTOR_PUSH(layout->arena, &layout->lines, (Line){0});
    VECTOR_PUSH(layout->arena, &layout->lines, (Line){.level = level});
    layout->follows_opener = false;
}

static void put_comment(Layout *layout, const Comment *comment, uint32_t level, bool is_spaced) {
    if (comment->breaks_before > 0 || layout->lines.count == 0) {
        start_line(layout, level, comment->breaks_before > 1);
    } else if (!comment->is_block) {
        VECTOR_LAST(&layout->lines).comment = comment->text;
        return;
    } else if (is_spaced) {
        append(layout, text_of(" "));
    }
    append(layout, comment->text);
}

// Puts all that comes before the word: comments, and then a space or a new line.
static void put_gap(Layout *layout, const Word *word, const Gap *gap) {
    const Nest *nest = &VECTOR_LAST(&layout->nests);
    bool is_first = word == layout->words.items;
    bool closes = word->bracket == BRACKET_CLOSES;
    size_t breaks = gap->last_breaks;
    if (!is_first && joins(layout, word, gap))
        breaks = 0;
    else if (!is_first && breaks == 0 && (closes || !gap->has_break) && needs_line(nest, word))
        breaks = 1;
    bool has_semicolon = (gap->has_semicolon || word->needs_semicolon) && !gap->has_break &&
                         !breaks && !closes && !is_first;
    if (has_semicolon)
        append(layout, text_of(";"));
    bool hugs = !is_first && word[-1].bracket == BRACKET_OPENS_LIST;
    VECTOR_EACH (comment, &gap->comments)
        put_comment(layout, comment, closes ? nest->inner : level_of(nest, word),
                    !hugs || comment != gap->comments.items);
    if (word->text.length == 0)
        return;
    if (breaks > 0 || layout->lines.count == 0) {
        start_line(layout, level_of(nest, word), breaks > 1 && !closes);
        layout->line_starter = word;
    } else if (word->is_spaced || has_semicolon || (gap->comments.count > 0 && !closes)) {
        append(layout, text_of(" "));
    }
}

// Follows the word into and out of items and brackets.
static void track_nesting(Layout *layout, size_t index) {
    const Word *word = &layout->words.items[index];
    Nest *nest = &VECTOR_LAST(&layout->nests);
    uint32_t level = VECTOR_LAST(&layout->lines).level;
    if (word->place == PLACE_ITEM || word->place == PLACE_STATEMENT)
        nest->item = nest->header = level < nest->inner ? level : nest->inner;
    if (word->begins_header)
        nest->header = level;
    layout->follows_opener = is_opener(word);
    if (word->bracket == BRACKET_CLOSES) {
        layout->nests.count--;
    } else if (is_opener(word)) {
        uint32_t outer = word->place == PLACE_BODY ? nest->header : level;
        Nest opened = {outer,
                       outer + 1,
                       outer,
                       outer,
                       layout->is_tall[index],
                       word->bracket == BRACKET_OPENS_BLOCK};
        VECTOR_PUSH(layout->arena, &layout->nests, opened);
    }
}

// A file keeps the kind of line end that its last line has.
static const char *line_end_of(Text text) {
    const char *last = memrchr(text.bytes, '\n', text.length);
    return last && last > text.bytes && last[-1] == '\r' ? "\r\n" : "\n";
}

Text lay_out(Arena *arena, const Source *source, Words words) {
    Layout layout = {arena, words, .line_starter = words.items};
    read_gaps(&layout, source->text.bytes);
    find_tall_brackets(&layout);
    VECTOR_PUSH(arena, &layout.nests, (Nest){.is_tall = true, .is_block = true});
    for (size_t i = 0; i < words.count; i++) {
        put_gap(&layout, &words.items[i], &layout.gaps[i]);
        if (words.items[i].text.length > 0) {
            append(&layout, words.items[i].text);
            track_nesting(&layout, i);
        }
    }
    return lines_join(arena, layout.lines, line_end_of(source->text));
}
