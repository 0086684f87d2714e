# Writes a C file that refers to each C function that OBJECT needs, so that linking it draws the
# same things from the same libraries. Run with -P.
cmake_minimum_required(VERSION 3.22)

execute_process(COMMAND "${NM}" --undefined-only --portability "${OBJECT}"
  OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^ \n]+ U" symbols "${listing}")
list(TRANSFORM symbols REPLACE " U$" "")
list(FILTER symbols EXCLUDE REGEX "^(mir14_|__asan_|_GLOBAL_OFFSET_TABLE_)")

set(declarations "")
set(addresses "")
set(number 0)
foreach(symbol IN LISTS symbols)
  math(EXPR number "${number} + 1")
  string(APPEND declarations "extern void function${number}(void) __asm__(\"${symbol}\");\n")
  string(APPEND addresses "function${number}, ")
endforeach()
file(WRITE "${OUTPUT}" "${declarations}"
  "__attribute__((used)) static void (*const functions[])(void) = {${addresses}0};\n")
