# Projects that use the installed package, after it has been moved.
if(NOT MIR14_INSTALL OR IS_ABSOLUTE "${MIR14_INSTALL_LIBDIR}" OR
   IS_ABSOLUTE "${MIR14_INSTALL_DATADIR}")
  return()
endif()

set(prefix "${CMAKE_CURRENT_BINARY_DIR}/moved prefix")

function(add_package_test name script)
  add_test(NAME cmake/${name} COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  set_tests_properties(cmake/${name} PROPERTIES ENVIRONMENT
    "MIR14_PREFIX=${prefix};MIR14_SOURCE=${Mir14_SOURCE_DIR};MIR14_SANITIZED=${MIR14_SANITIZE}")
  if(NOT name MATCHES "^(install|fetch)$")
    set_tests_properties(cmake/${name} PROPERTIES FIXTURES_REQUIRED package)
  endif()
endfunction()

add_package_test(install install.sh "${Mir14_BINARY_DIR}" $<CONFIG> "${prefix}")
set_tests_properties(cmake/install PROPERTIES FIXTURES_SETUP package)

add_package_test(starter:ninja starter.sh Ninja)
add_package_test(starter:multi-config starter.sh "Ninja Multi-Config")
add_package_test(starter:make starter.sh "Unix Makefiles")
add_package_test(features:ninja features.sh Ninja)
add_package_test(features:make features.sh "Unix Makefiles")
add_package_test(mistakes mistakes.sh)
add_package_test(guide guide.sh)
add_package_test(app:rules app.sh rules)
add_package_test(app:tiny app.sh tiny)
if(TARGET Mir14::window)
  add_package_test(app:chip8 app.sh chip8)
endif()
if(TARGET Mir14::files AND TARGET Mir14::json AND TARGET Mir14::regex AND TARGET Mir14::sqlite)
  add_package_test(app:logreport app.sh logreport)
endif()

if(TARGET Mir14::sqlite)
  add_package_test(shipping shipping.sh)
endif()
if(PROJECT_IS_TOP_LEVEL)
  add_package_test(archive archive.sh "${Mir14_BINARY_DIR}" $<CONFIG>)
endif()

add_package_test(fetch fetch.sh)
set_tests_properties(cmake/fetch PROPERTIES PROCESSORS 2 LABELS slow)

set(triples riscv64-linux-gnu aarch64-linux-gnu sparc64-linux-gnu)
set(routes package subdirectory package)
foreach(triple route IN ZIP_LISTS triples routes)
  mir14_has_engine(${triple} available)
  if(available)
    add_package_test(cross:${triple} cross.sh ${triple} ${route})
  endif()
endforeach()
