mir14_add_stage(nyash_lower
  SOURCES
    builtin.c
    call.c
    declare.c
    emit.c
    entry.c
    expression.c
    function.c
    loop.c
    match.c
    member.c
    pattern.c
    program.c
    scope.c
    statement.c
  USES mir14_nyash_resolve
)
