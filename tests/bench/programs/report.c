// Stresses building a large text: HTML tables of padded numbers and escaped names, row by row.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long long random_state = 20240229;

static long long below(long long n) {
    random_state = random_state * 48271 % 2147483647;
    return random_state % n;
}

typedef struct Page {
    char *text;
    size_t length, capacity;
} Page;

static void write_bytes(Page *page, const char *bytes, size_t length) {
    if (page->length + length > page->capacity) {
        page->capacity = 2 * (page->length + length);
        char *text = realloc(page->text, page->capacity);
        if (!text)
            abort();
        page->text = text;
    }
    memcpy(page->text + page->length, bytes, length);
    page->length += length;
}

static void write_text(Page *page, const char *text) {
    write_bytes(page, text, strlen(text));
}

static void write_cell(Page *page, const char *content) {
    write_text(page, "<td>");
    write_text(page, content);
    write_text(page, "</td>");
}

static void escape(char *out, const char *name) {
    for (; *name; name++) {
        if (*name == '&')
            out = stpcpy(out, "&amp;");
        else if (*name == '<')
            out = stpcpy(out, "&lt;");
        else if (*name == '>')
            out = stpcpy(out, "&gt;");
        else
            *out++ = *name;
    }
    *out = '\0';
}

static Page table(const char *const *names, int rows) {
    Page page = {0};
    char cell[64];
    write_text(&page, "<table>\n");
    for (int row = 0; row < rows; row++) {
        write_text(&page, row % 2 == 0 ? "<tr class=\"even\">" : "<tr>");
        snprintf(cell, sizeof cell, "%06d", row);
        write_cell(&page, cell);
        escape(cell, names[below(6)]);
        write_cell(&page, cell);
        snprintf(cell, sizeof cell, "%lld", below(500));
        write_cell(&page, cell);
        long long whole = below(10000);
        snprintf(cell, sizeof cell, "%lld.%02lld", whole, below(100));
        write_cell(&page, cell);
        write_text(&page, "</tr>\n");
    }
    write_text(&page, "</table>\n");
    return page;
}

int main(void) {
    const char *names[] = {"bolts & nuts", "washer",     "pipe <10 mm>",
                           "copper wire",  "R&D sample", "hinge"};
    long long length = 0, check = 0;
    for (int round = 0; round < 20; round++) {
        Page page = table(names, 100000);
        length += (long long)page.length;
        for (size_t i = 0; i < page.length; i += 97)
            check = (check * 31 + page.text[i]) % 1000003;
        free(page.text);
    }
    printf("%lld\n%lld\n", length, check);
    return 0;
}
