mir14_ship_plugin(json INTERFACE json.mir SOURCES parse.c stringify.c PKG_CONFIG libcjson>=1.7.13)
