# Writes a C file with a pointer, mir14_extern_NAME, to each C function that OBJECT needs. Linking it
# draws the same things from the same libraries, and shows the VM even those that are hidden. Run
# with -P.
cmake_minimum_required(VERSION 3.22)

execute_process(COMMAND "${NM}" --undefined-only --portability "${OBJECT}"
  OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^ \n]+ U" symbols "${listing}")
list(TRANSFORM symbols REPLACE " U$" "")
list(FILTER symbols EXCLUDE REGEX "^(mir14_|__asan_|_GLOBAL_OFFSET_TABLE_)")

set(code "typedef void Function(void);\n")
set(number 0)
foreach(symbol IN LISTS symbols)
  math(EXPR number "${number} + 1")
  string(APPEND code "extern Function function${number} __asm__(\"${symbol}\");\n"
    "__attribute__((visibility(\"default\"))) Function *const pointer${number}\n"
    "    __asm__(\"mir14_extern_${symbol}\") = function${number};\n")
endforeach()
file(WRITE "${OUTPUT}" "${code}")
