// Stands in for cbc.c in a build without CBC.
#include "asl/cbc.h"

#include "asl/solve.h"

bool asl_has_ilp(void) {
    return false;
}

CbcAnswer cbc_minimise(Arena *arena, const LinearProgram *program, double deadline,
                       int node_limit) {
    (void)arena;
    (void)program;
    (void)deadline;
    (void)node_limit;
    return (CbcAnswer){.trouble = "Mir14 was built without CBC (coinor-libcbc-dev)"};
}
