mir14_ship_plugin(json INTERFACE json.mir SOURCES parse.c scanner.c stringify.c)
