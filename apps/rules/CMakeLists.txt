# A C program that prices orders by rules written in Nyash.
cmake_minimum_required(VERSION 3.22)
project(rules LANGUAGES C)

if(NOT TARGET Mir14::mirc)
  find_package(Mir14 REQUIRED)
endif()

add_mir_library(rules STATIC rules.hako)

add_executable(checkout checkout.c)
target_link_libraries(checkout PRIVATE rules)

if(PROJECT_IS_TOP_LEVEL)
  install(TARGETS checkout)
  enable_testing()
endif()

add_test(NAME apps/rules:priced COMMAND checkout DE coffee=12 mug=1)
add_test(NAME apps/rules:refused COMMAND checkout DE coffee=1 teapot=2)
set_tests_properties(apps/rules:priced PROPERTIES PASS_REGULAR_EXPRESSION
  "^goods +166.80\nbulk discount: coffee +-15.48\nshipping +0.00\ntax +28.75\ntotal +180.07\n$")
set_tests_properties(apps/rules:refused PROPERTIES PASS_REGULAR_EXPRESSION
  "rules.hako:[0-9]+: OrderError: we do not sell teapot\n$")
