#include "asl/check.h"
#include "asl/profile.h"
#include "asl/write.h"

#include <inttypes.h>

// In pixels.
enum {
    MARGIN = 16,
    AXIS_HEIGHT = 48,
    PLOT_WIDTH = 880,
    ROW_HEIGHT = 16,
    LOAD_HEIGHT = 32,
    GAP = 10,
    CHARACTER_WIDTH = 7,
    MOST_TICKS = 14
};

static const char *const COLOURS[] = {"#7aa6d8", "#f2b05e", "#84c58a", "#e58f8f",
                                      "#b69bd6", "#72c7c7", "#d8c765", "#d99ac2"};
static const char NO_UNIT_COLOUR[] = "#c4c8cc";

typedef struct Chart {
    const AslProblem *problem;
    const AslSchedule *schedule;
    FILE *stream;
    int left; // Where time 0 is.
    int top;  // Of the next row.
} Chart;

static double position(const Chart *chart, AslTime time) {
    return chart->left + (PLOT_WIDTH * (double)time / (double)later(chart->schedule->makespan, 1));
}

static const char *colour(size_t resource) {
    return COLOURS[resource % COUNT_OF(COLOURS)];
}

static void write_escaped(FILE *stream, const char *text) {
    for (; *text != '\0'; text++) {
        if (*text == '&' || *text == '<' || *text == '>')
            fprintf(stream, "&#%d;", *text);
        else
            fputc(*text, stream);
    }
}

static void draw_text(const Chart *chart, double x, int y, const char *anchor, const char *text) {
    fprintf(chart->stream, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"%s\">", x, y, anchor);
    write_escaped(chart->stream, text);
    fputs("</text>\n", chart->stream);
}

static void draw_label(const Chart *chart, int height, const char *text) {
    draw_text(chart, chart->left - GAP, chart->top + (height / 2) + 4, "end", text);
}

// An instant is drawn as a sliver, so that it can be seen.
static void draw_bar(const Chart *chart, int top, AslStay stay, const char *fill,
                     const char *name) {
    double left = position(chart, stay.from);
    double width = position(chart, stay.until) - left;
    fprintf(chart->stream,
            "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" rx=\"2\" fill=\"%s\" "
            "stroke=\"#556\" stroke-width=\"0.5\"><title>",
            left, top + 1, width < 2 ? 2 : width, ROW_HEIGHT - 2, fill);
    write_escaped(chart->stream, name);
    fprintf(chart->stream, ": %" PRId64 " to %" PRId64 "</title></rect>\n", stay.from, stay.until);
}

// The least of 1, 2, 5, 10, 20 and so on that leaves few enough ticks.
static AslTime tick_interval(AslTime makespan) {
    static const int FACTORS[] = {1, 2, 5};
    for (AslTime power = 1;; power *= 10) {
        for (size_t i = 0; i < COUNT_OF(FACTORS); i++) {
            if (makespan / (power * FACTORS[i]) < MOST_TICKS)
                return power * FACTORS[i];
        }
    }
}

static void draw_axis(const Chart *chart, int bottom) {
    AslTime interval = tick_interval(chart->schedule->makespan);
    for (AslTime time = 0; time <= chart->schedule->makespan; time += interval) {
        fprintf(chart->stream, "<path d=\"M%.1f %dV%d\" stroke=\"#e2e4e8\"/>\n",
                position(chart, time), chart->top - 4, bottom);
        draw_text(chart, position(chart, time), chart->top - 8, "middle",
                  string_format(chart->problem->arena, "%" PRId64, time));
    }
}

// A bar has the colour of the first unit that its operation uses.
static void draw_operations(Chart *chart) {
    for (size_t i = 0; i < chart->problem->operations.count; i++) {
        const AslOperation *operation = &chart->problem->operations.items[i];
        AslTime start = chart->schedule->starts[i];
        draw_label(chart, ROW_HEIGHT, operation->name);
        draw_bar(chart, chart->top, (AslStay){start, start + operation->duration},
                 operation->uses.count > 0 ? colour(operation->uses.items->unit) : NO_UNIT_COLOUR,
                 operation->name);
        chart->top += ROW_HEIGHT;
    }
}

static Profile find_load(const Chart *chart, size_t unit) {
    Profile load = {0};
    profile_clear(chart->problem->arena, &load);
    for (size_t i = 0; i < chart->problem->operations.count; i++) {
        const AslOperation *operation = &chart->problem->operations.items[i];
        AslTime start = chart->schedule->starts[i];
        VECTOR_EACH (use, &operation->uses) {
            if (use->unit == unit)
                profile_add(chart->problem->arena, &load, start, start + operation->duration,
                            use->amount);
        }
    }
    return load;
}

static const char *resource_label(const Chart *chart, const AslResource *resource, int64_t number) {
    return string_format(chart->problem->arena,
                         resource->kind == ASL_UNIT ? "%s (%" PRId64 ")" : "%s %" PRId64,
                         resource->name, number);
}

// The frame's top edge is the unit's capacity.
static void draw_unit(const Chart *chart, size_t index) {
    const AslResource *unit = &chart->problem->resources.items[index];
    int bottom = chart->top + LOAD_HEIGHT;
    double scale = LOAD_HEIGHT / (double)later(unit->capacity, 1);
    Profile load = find_load(chart, index);
    draw_label(chart, LOAD_HEIGHT, resource_label(chart, unit, unit->capacity));
    fprintf(chart->stream, "<path fill=\"%s\" d=\"M%d %d", colour(index), chart->left, bottom);
    VECTOR_EACH (step, &load)
        fprintf(chart->stream, "H%.1fV%.1f", position(chart, step->time),
                bottom - (scale * (double)step->level));
    fprintf(chart->stream,
            "Z\"/>\n<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"none\" "
            "stroke=\"#99a\"/>\n",
            chart->left, chart->top, PLOT_WIDTH, LOAD_HEIGHT);
}

static int count_slots_used(const Chart *chart, size_t store) {
    int count = 0;
    for (size_t i = 0; i < chart->problem->values.count; i++) {
        if (chart->problem->values.items[i].store == store)
            count = (int)later(count, (AslTime)chart->schedule->slots[i] + 1);
    }
    return count;
}

static void draw_value(const Chart *chart, size_t index) {
    const AslValue *value = &chart->problem->values.items[index];
    AslStay stay = asl_stay(chart->problem, value, chart->schedule->starts);
    stay = (AslStay){later(stay.from, 0), earlier(stay.until, chart->schedule->makespan)};
    int top = chart->top + (ROW_HEIGHT * (int)chart->schedule->slots[index]);
    double left = position(chart, stay.from);
    draw_bar(chart, top, stay, colour(value->store), value->name);
    if (position(chart, stay.until) - left > CHARACTER_WIDTH * asl_name_width(value->name))
        draw_text(chart, left + 3, top + ROW_HEIGHT - 4, "start", value->name);
}

static void draw_store(Chart chart, size_t store) {
    for (size_t i = 0; i < chart.problem->values.count; i++) {
        if (chart.problem->values.items[i].store == store)
            draw_value(&chart, i);
    }
    int slot_count = count_slots_used(&chart, store);
    for (int slot = 1; slot <= slot_count; slot++) {
        draw_label(&chart, ROW_HEIGHT,
                   resource_label(&chart, &chart.problem->resources.items[store], slot));
        chart.top += ROW_HEIGHT;
    }
}

static int resource_height(const Chart *chart, size_t resource) {
    if (chart->problem->resources.items[resource].kind == ASL_UNIT)
        return LOAD_HEIGHT;
    return ROW_HEIGHT * count_slots_used(chart, resource);
}

static int widest_label(const Chart *chart) {
    AslTime widest = 0;
    VECTOR_EACH (operation, &chart->problem->operations)
        widest = later(widest, asl_name_width(operation->name));
    VECTOR_EACH (resource, &chart->problem->resources)
        widest = later(widest, asl_name_width(resource_label(chart, resource, resource->capacity)));
    return CHARACTER_WIDTH * (int)widest;
}

void asl_write_svg(const AslProblem *problem, const AslResult *result, FILE *stream) {
    Chart chart = {problem, &result->schedule, stream, 0, AXIS_HEIGHT};
    chart.left = MARGIN + widest_label(&chart) + GAP;
    int width = chart.left + PLOT_WIDTH + (2 * MARGIN);
    int bottom = chart.top + (ROW_HEIGHT * (int)problem->operations.count);
    for (size_t i = 0; i < problem->resources.count; i++)
        bottom += GAP + resource_height(&chart, i);

    fprintf(stream,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" font-family=\"monospace\" font-size=\"11\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
            width, bottom + MARGIN, width, bottom + MARGIN);
    draw_text(&chart, chart.left, MARGIN + 2, "start", asl_summary(problem->arena, result));
    draw_axis(&chart, bottom);
    draw_operations(&chart);
    for (size_t i = 0; i < problem->resources.count; i++) {
        chart.top += GAP;
        if (problem->resources.items[i].kind == ASL_UNIT)
            draw_unit(&chart, i);
        else
            draw_store(chart, i);
        chart.top += resource_height(&chart, i);
    }
    fputs("</svg>\n", stream);
}
