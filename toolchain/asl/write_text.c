#include "asl/check.h"
#include "asl/write.h"

#include <inttypes.h>
#include <stdlib.h>

const char *asl_summary(Arena *arena, const AslResult *result) {
    AslTime makespan = result->schedule.makespan;
    if (result->status == ASL_OPTIMAL)
        return string_format(arena, "makespan %" PRId64 " (optimal)", makespan);
    return string_format(arena, "makespan %" PRId64 " (best found, bound %" PRId64 ")", makespan,
                         result->bound);
}

int asl_name_width(const char *name) {
    int width = 0;
    for (; *name != '\0'; name++)
        width += (*name & 0xc0) != 0x80;
    return width;
}

typedef struct Row {
    const char *name;
    AslTime from;
    AslTime until;
    const char *note;
    size_t index;
} Row;

static int compare_rows(const void *left_item, const void *right_item) {
    const Row *left = left_item;
    const Row *right = right_item;
    if (left->from != right->from)
        return left->from < right->from ? -1 : 1;
    return left->index < right->index ? -1 : 1;
}

static void write_rows(const char *const titles[4], Row *rows, size_t count, FILE *stream) {
    int name_width = asl_name_width(titles[0]);
    int time_width = asl_name_width("start");
    for (const Row *row = rows; row < rows + count; row++) {
        int digits = snprintf(NULL, 0, "%" PRId64, row->until);
        time_width = digits > time_width ? digits : time_width;
        if (asl_name_width(row->name) > name_width)
            name_width = asl_name_width(row->name);
    }
    qsort(rows, count, sizeof(Row), compare_rows);
    fprintf(stream, "%-*s  %*s  %*s  %s\n", name_width, titles[0], time_width, titles[1],
            time_width, titles[2], titles[3]);
    for (const Row *row = rows; row < rows + count; row++)
        fprintf(stream, "%s%*s  %*" PRId64 "  %*" PRId64 "%s%s\n", row->name,
                name_width - asl_name_width(row->name), "", time_width, row->from, time_width,
                row->until, *row->note != '\0' ? "  " : "", row->note);
    fputc('\n', stream);
}

static const char *describe_uses(const AslProblem *problem, const AslOperation *operation) {
    const char *text = "";
    VECTOR_EACH (use, &operation->uses) {
        const char *amount =
            use->amount == 1 ? "" : string_format(problem->arena, "%" PRId64 " ", use->amount);
        text = string_format(problem->arena, "%s%s%s%s", text, *text != '\0' ? ", " : "", amount,
                             problem->resources.items[use->unit].name);
    }
    return text;
}

static Row operation_row(const AslProblem *problem, const AslSchedule *schedule, size_t index) {
    const AslOperation *operation = &problem->operations.items[index];
    AslTime start = schedule->starts[index];
    return (Row){operation->name, start, start + operation->duration, "", index};
}

// Inputs and outputs are shown within the schedule's span.
static Row value_row(const AslProblem *problem, const AslSchedule *schedule, size_t index) {
    const AslValue *value = &problem->values.items[index];
    AslStay stay = asl_stay(problem, value, schedule->starts);
    return (Row){value->name, stay.from < 0 ? 0 : stay.from,
                 value->is_output ? schedule->makespan : stay.until,
                 problem->resources.items[value->store].name, index};
}

void asl_write_table(const AslProblem *problem, const AslResult *result, FILE *stream) {
    const AslSchedule *schedule = &result->schedule;
    Row *rows = ARENA_ARRAY(problem->arena, Row, problem->operations.count);
    for (size_t i = 0; i < problem->operations.count; i++) {
        rows[i] = operation_row(problem, schedule, i);
        rows[i].note = describe_uses(problem, &problem->operations.items[i]);
    }
    write_rows((const char *[]){"operation", "start", "end", "uses"}, rows,
               problem->operations.count, stream);

    rows = ARENA_ARRAY(problem->arena, Row, problem->values.count);
    for (size_t i = 0; i < problem->values.count; i++) {
        rows[i] = value_row(problem, schedule, i);
        rows[i].note =
            string_format(problem->arena, "%s %zu", rows[i].note, schedule->slots[i] + 1);
    }
    if (problem->values.count > 0)
        write_rows((const char *[]){"value", "from", "until", "slot"}, rows, problem->values.count,
                   stream);
    fprintf(stream, "%s\n", asl_summary(problem->arena, result));
}

// The readers allow no character in a name that JSON would have to escape.
void asl_write_json(const AslProblem *problem, const AslResult *result, FILE *stream) {
    const AslSchedule *schedule = &result->schedule;
    fprintf(stream, "{\n  \"status\": \"%s\",\n  \"makespan\": %" PRId64 ",\n",
            result->status == ASL_OPTIMAL ? "optimal" : "best found", schedule->makespan);
    fprintf(stream, "  \"bound\": %" PRId64 ",\n  \"operations\": [", result->bound);
    for (size_t i = 0; i < problem->operations.count; i++) {
        Row row = operation_row(problem, schedule, i);
        fprintf(stream, "%s\n    {\"name\": \"%s\", \"start\": %" PRId64 ", \"end\": %" PRId64 "}",
                i > 0 ? "," : "", row.name, row.from, row.until);
    }
    fputs("\n  ],\n  \"values\": [", stream);
    for (size_t i = 0; i < problem->values.count; i++) {
        Row row = value_row(problem, schedule, i);
        fprintf(stream, "%s\n    {\"name\": \"%s\", \"store\": \"%s\", \"slot\": %zu, ",
                i > 0 ? "," : "", row.name, row.note, schedule->slots[i] + 1);
        fprintf(stream, "\"from\": %" PRId64 ", \"until\": %" PRId64 "}", row.from, row.until);
    }
    fputs("\n  ]\n}\n", stream);
}
