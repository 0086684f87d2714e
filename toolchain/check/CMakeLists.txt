mir14_add_stage(check
  SOURCES
    check.c
    claims.c
    declarations.c
    doubts.c
    faults.c
    members.c
    mixtures.c
    nulls.c
    operands.c
    origins.c
    report.c
    shelter.c
    survey.c
    verdicts.c
  USES mir14_infer mir14_load mir14_nyash_lint
)
