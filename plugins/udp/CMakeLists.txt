mir14_ship_plugin(udp INTERFACE udp.mir SOURCES udp.c)
