mir14_add_stage(nyash_syntax
  SOURCES
    enum.c
    lexer.c
    parse_declaration.c
    parse_expression.c
    parse_extern.c
    parse_match.c
    parse_statement.c
    parser.c
    program_tree.c
    tree.c
  USES mir14_json mir14_mir
)
