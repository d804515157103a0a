/* Figures as kinds of export, in a build that can draw them. */
#pragma once

#include "app/session/export-kinds.h"

void tui_export_add_figures(GArray *kinds, CopEntry *entry);
gboolean tui_export_is_figure(const CopExportKind *kind);
