mir14_ship_plugin(files INTERFACE files.mir SOURCES file.c paths.c whole.c)
