mir14_ship_plugin(regex INTERFACE regex.mir SOURCES compile.c find.c replace.c scan.c
  PKG_CONFIG libpcre2-8>=10.38)
