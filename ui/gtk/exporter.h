/* The commands that write the selected result to files. */
#pragma once

#include "ui/gtk/result-page.h"

#define COP_TYPE_EXPORTER (cop_exporter_get_type())
G_DECLARE_FINAL_TYPE(CopExporter, cop_exporter, COP, EXPORTER, GObject)

/* Adds an "export-…" for each kind of file to `actions`. It reports through `toasts`, and takes
 * figures from the view that `page` shows. */
CopExporter *cop_exporter_new(CopSession *session, GActionMap *actions, AdwToastOverlay *toasts,
                              CopResultPage *page);

/* A menu of those commands, which it owns. */
GMenuModel *cop_exporter_get_menu(CopExporter *self);
