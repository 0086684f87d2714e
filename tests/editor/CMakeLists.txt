foreach(name diagnostics navigation completion rename positions mir project highlighting)
  add_script_test(editor/${name} neovim.sh "${MIR14_BUILD_PREFIX}" ${name})
endforeach()
add_script_test(editor/protocol protocol.sh "${MIR14_BUILD_PREFIX}/bin")
