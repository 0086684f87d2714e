add_mir_plugin(seven INTERFACE seven.mir SOURCES seven.c)
add_mir_plugin(seven_static STATIC INTERFACE seven.mir SOURCES seven.c)
add_mir_library(store INTERFACE store.mir PLUGINS seven)
add_library(offset STATIC offset.c)

add_mir_library(rate STATIC rate.mir PLUGINS seven)
install(TARGETS seven store rate EXPORT parts INCLUDES DESTINATION include)
install_mir_sources(seven store DESTINATION share/parts)
install(EXPORT parts NAMESPACE Parts:: DESTINATION share/parts)
