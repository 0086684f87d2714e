mir14_ship_plugin(http INTERFACE http.mir SOURCES client.c headers.c inflater.c lanes.c transfer.c
  PKG_CONFIG libcurl>=7.85 zlib)
