mir14_ship_plugin(hakorune
  INTERFACE hakorune.mir
  SOURCES boxes.c deviations.c invoke.c library.c manifest.cpp tlv.c
  PKG_CONFIG tomlplusplus
  LIBRARIES dl
)
