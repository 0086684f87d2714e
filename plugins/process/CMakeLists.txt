mir14_ship_plugin(process INTERFACE process.mir SOURCES child.c pipes.c start.c)
