mir14_add_stage(nyash_syntax
  SOURCES
    brackets.c
    enum.c
    lexer.c
    parse_declaration.c
    parse_expression.c
    parse_extern.c
    parse_global.c
    parse_match.c
    parse_statement.c
    parse_template.c
    parser.c
    program_tree.c
    recover.c
    tree.c
  USES mir14_json mir14_mir
)
