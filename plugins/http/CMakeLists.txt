mir14_ship_plugin(http INTERFACE http.mir SOURCES http.c PKG_CONFIG libcurl>=7.85)
