# The C that only tests and other projects compile. These targets give clang-tidy its commands and
# generated headers. Nothing runs them.
set(starter "${Mir14_SOURCE_DIR}/apps/starter")
set(features ../cmake/features)
set(settings ../cmake/settings)
set(shipping ../cmake/shipping)

add_mir_plugin(lint_counter STATIC INTERFACE "${starter}/counter.mir" SOURCES "${starter}/counter.c")
add_mir_plugin(lint_seven STATIC
  INTERFACE ${features}/parts/seven.mir SOURCES ${features}/parts/seven.c)
add_mir_plugin(lint_ignore STATIC
  INTERFACE ${features}/parts/ignore.mir SOURCES ${features}/parts/ignore.c)
add_mir_plugin(lint_own STATIC INTERFACE ${shipping}/own/sqlite.mir SOURCES ${shipping}/own/sqlite.c)
add_mir_library(lint_rate STATIC ${features}/parts/rate.mir ${features}/downstream/host.c
  NAME rate PLUGINS lint_seven)
add_mir_library(lint_answer STATIC ${shipping}/answer.hako ${shipping}/host.c
  NAME answer PLUGINS lint_own)
add_mir_plugin(lint_twice STATIC
  INTERFACE ${settings}/parts/twice.mir SOURCES ${settings}/parts/twice.c)
add_mir_plugin(lint_words STATIC
  INTERFACE ${settings}/parts/words.mir SOURCES ${settings}/parts/words.cpp)
add_mir_library(lint_rules STATIC ${settings}/parts/rules.hako ${settings}/host.c
  NAME rules PLUGINS lint_words)

file(GLOB twins CONFIGURE_DEPENDS
  ../bench/programs/*.c ../bench/ordinary/*.c ../bench/everyday/*.c)
add_library(lint_rest OBJECT EXCLUDE_FROM_ALL
  ${twins}
  ../bench/calling_c/twins.c
  ../bench/overheads/calls.c
  ../bench/overheads/hello.c
  ../cmake/discovery/tax.c
  ${features}/parts/offset.c
  ${features}/scale.c
  ${settings}/parts/count.c
  ${settings}/third.c
  ../bind/callers.c
  ../fuzz/compile.c
  ../fuzz/tlv.c
  ../tmd/random_host.c
  "${Mir14_SOURCE_DIR}/toolchain/tools/sanitizer.c"
  "${Mir14_SOURCE_DIR}/toolchain/asl/cbc_absent.c")
target_compile_definitions(lint_rest PRIVATE FACTOR=2 RATE=20 START=0 [[EXTENSION=".mir"]])
target_link_libraries(lint_rest PRIVATE mir14_test_harness Mir14::headers)

foreach(target IN ITEMS counter seven ignore own rate answer twice words rules rest)
  mir14_own_code(lint_${target})
endforeach()
