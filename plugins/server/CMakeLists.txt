mir14_ship_plugin(server INTERFACE server.mir
  SOURCES connection.c daemon.c exchange.c head.c listener.c response.c
  PKG_CONFIG libmicrohttpd>=0.9.75)
