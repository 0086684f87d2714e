mir14_ship_plugin(task INTERFACE task.mir SOURCES failure.c loop.c pool.c signals.c waits.c
  PKG_CONFIG libuv STATIC_PKG_CONFIG libuv-static)
