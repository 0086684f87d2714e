mir14_ship_plugin(sqlite INTERFACE sqlite.mir SOURCES database.c errors.c hosting.c statement.c
  PKG_CONFIG sqlite3>=3.37)
