# Its settings suit only C++, but its glue is C.
add_mir_plugin(words INTERFACE words.mir SOURCES words.cpp)
target_precompile_headers(words PRIVATE <cstdlib>)
target_compile_options(words PRIVATE -Wold-style-cast -Wnon-virtual-dtor -Werror)

add_mir_plugin(twice STATIC INTERFACE twice.mir SOURCES twice.c)
add_mir_library(rules STATIC rules.hako PLUGINS words)

# Neither is position-independent, and each has a variable that shows it.
add_library(counted STATIC count.c)
target_compile_definitions(counted PRIVATE NAME=counted COUNT=counted_so_far START=0)
add_library(loose OBJECT count.c)
target_compile_definitions(loose PRIVATE NAME=loose COUNT=loose_so_far START=1)
