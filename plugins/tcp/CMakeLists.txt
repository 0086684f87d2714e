mir14_ship_plugin(tcp INTERFACE tcp.mir SOURCES closing.c sockets.c stream.c unix.c)
