// What a link command needs for the plugins that the objects ask for.
#pragma once

#include "link/link.h"
#include "support/process.h"

// Adds a plugin's archive, or has the executable look in the folder of its module. A plugin that
// is found nowhere may be among the objects or turn up at run time, except with --static.
void link_add_plugins(Session *session, const LinkOptions *options, Target target, LinkNames names,
                      Command *command);

// If the undefined symbol is a plugin's entry point, reports that and gives true.
bool link_report_plugin(Session *session, const LinkOptions *options, Target target,
                        const char *symbol);
