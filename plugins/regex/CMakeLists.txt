mir14_ship_plugin(regex INTERFACE regex.mir SOURCES regex.c PKG_CONFIG libpcre2-8>=10.38)
