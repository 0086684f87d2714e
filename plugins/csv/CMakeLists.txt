mir14_ship_plugin(csv INTERFACE csv.mir SOURCES delimiter.c reader.c row.c source.c)
