// NAME_plugin.h: what a plugin's author defines, and typed helpers for each box and field.
#include "interface/plugin_shape.h"
#include "interface/writers.h"

static const char *helper_name(Writer *writer, const char *verb, const MirBox *box,
                               const char *field) {
    const char *name = string_format(writer->arena, "%s_%s%s%s", verb, box->name, field ? "_" : "",
                                     field ? field : "");
    return claim_name(writer, name, box->location);
}

static void put_box_helpers(Writer *writer, const BoxShape *shape, size_t number) {
    const MirBox *box = shape->box;
    put_c(writer,
          "\n// A new box. Its fini will get the state, whatever happens. NULL is a failed "
          "malloc().\n"
          "static inline mir14_value %s(mir14_context *context, %s *state) {\n"
          "    return context->host->new_box(context, %zu, state);\n}\n",
          helper_name(writer, "new", box, NULL), shape->state, number);
    put_c(writer,
          "\n// The state of a box; NULL if the value is something else, or has had its fini.\n"
          "static inline %s *%s(mir14_context *context, mir14_value value) {\n"
          "    return (%s *)context->host->state_of(context, %zu, value);\n}\n",
          shape->state, helper_name(writer, "as", box, NULL), shape->state, number);
    for (size_t field = 0; field < box->own_fields.count; field++) {
        const char *name = box->own_fields.items[field];
        put_c(writer,
              "\nstatic inline mir14_value %s(mir14_context *context, mir14_value box) {\n"
              "    return context->host->get_field(context, %zu, box, %zu);\n}\n",
              helper_name(writer, "get", box, name), number, field);
        put_c(writer,
              "\nstatic inline void %s(mir14_context *context, mir14_value box, mir14_value value) "
              "{\n"
              "    context->host->set_field(context, %zu, box, %zu, value);\n}\n",
              helper_name(writer, "set", box, name), number, field);
    }
}

void write_plugin_header(Writer *writer, const MirPlugin *plugin) {
    PluginShape shape = plugin_shape(writer, plugin);
    put_header_start(writer, "PLUGIN_H", "mir14/plugin.h");
    put_prototypes(writer, &shape);
    for (size_t i = 0; i < shape.boxes.count; i++)
        put_box_helpers(writer, &shape.boxes.items[i], i);
    put_header_end(writer);
}
