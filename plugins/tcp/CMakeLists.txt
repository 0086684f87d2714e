mir14_ship_plugin(tcp INTERFACE tcp.mir SOURCES background.c closing.c sockets.c stream.c unix.c)
