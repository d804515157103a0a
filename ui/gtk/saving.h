/* Asks where to save something of the selected entry, writes it, and says how that went. */
#pragma once

#include "app/session/export.h"
#include "app/session/session.h"
#include <adwaita.h>

typedef struct {
    const char *name, *title; /* "labels" ends the suggested name; "Labels" the dialog's title */
    const char *const *extensions;
} CopSaveQuestion;

/* Takes over the writer's data. `from` is a toast overlay, or is inside one. */
void cop_save_as(GtkWidget *from, CopSession *session, CopSaveQuestion question,
                 CopExportWriter writer);
