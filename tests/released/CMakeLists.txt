file(GLOB lists CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */SHA256SUMS)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH release)
  set(parts sources c_interfaces)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${release}/machines")
    list(APPEND parts machine_code)
  endif()
  foreach(part IN LISTS parts)
    add_script_test(released/${release}/${part} ${part}.sh "${MIR14_BUILD_PREFIX}/bin"
      $<TARGET_FILE:run_program> "${CMAKE_CURRENT_SOURCE_DIR}/${release}")
  endforeach()
endforeach()

add_script_test(released/version version.sh "${MIR14_BUILD_PREFIX}/bin")
