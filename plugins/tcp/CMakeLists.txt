mir14_ship_plugin(tcp INTERFACE tcp.mir SOURCES tcp.c)
