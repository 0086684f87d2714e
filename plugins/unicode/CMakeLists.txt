mir14_ship_plugin(unicode INTERFACE unicode.mir SOURCES unicode.c PKG_CONFIG libutf8proc>=2.6)
