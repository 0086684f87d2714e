mir14_ship_plugin(window INTERFACE window.mir SOURCES window.c PKG_CONFIG sdl2>=2.0.18)
