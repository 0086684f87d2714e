#include "asl/problem.h"

size_t asl_add_resource(AslProblem *problem, const char *name, AslResourceKind kind,
                        int64_t capacity) {
    AslResource resource = {.name = name, .kind = kind, .capacity = capacity};
    VECTOR_PUSH(problem->arena, &problem->resources, resource);
    return problem->resources.count - 1;
}

size_t asl_add_operation(AslProblem *problem, const char *name, AslTime duration) {
    AslOperation operation = {.name = name, .duration = duration};
    VECTOR_PUSH(problem->arena, &problem->operations, operation);
    return problem->operations.count - 1;
}

size_t asl_add_value(AslProblem *problem, const char *name, size_t store, size_t producer) {
    AslValue value = {.name = name, .store = store, .producer = producer};
    VECTOR_PUSH(problem->arena, &problem->values, value);
    return problem->values.count - 1;
}

void asl_add_dependence(AslProblem *problem, size_t before, size_t after, AslTime latency) {
    AslDependence dependence = {.before = before, .after = after, .latency = latency};
    VECTOR_PUSH(problem->arena, &problem->dependences, dependence);
}

void asl_add_use(AslProblem *problem, size_t operation, size_t unit, int64_t amount) {
    AslOperation *user = &problem->operations.items[operation];
    VECTOR_EACH (use, &user->uses) {
        if (use->unit == unit) {
            use->amount += amount;
            return;
        }
    }
    if (amount > 0)
        VECTOR_PUSH(problem->arena, &user->uses, (AslUse){unit, amount});
}

void asl_add_reader(AslProblem *problem, size_t value, size_t reader) {
    AslValue *read = &problem->values.items[value];
    VECTOR_PUSH(problem->arena, &read->readers, reader);
    if (read->producer != ASL_NONE)
        asl_add_dependence(problem, read->producer, reader,
                           problem->operations.items[read->producer].duration);
}

const char *asl_resource_noun(const AslResource *resource) {
    return resource->kind == ASL_UNIT ? "unit" : "store";
}
