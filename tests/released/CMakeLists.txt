file(GLOB lists CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */SHA256SUMS)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH release)
  foreach(part IN ITEMS sources machine_code c_interfaces)
    add_script_test(released/${release}/${part} ${part}.sh "${MIR14_BUILD_PREFIX}/bin"
      $<TARGET_FILE:run_program> "${CMAKE_CURRENT_SOURCE_DIR}/${release}")
  endforeach()
endforeach()

add_script_test(released/version version.sh "${MIR14_BUILD_PREFIX}/bin")
