/* Shows how the session's file is read, and lets the user change that and read it again. */
#pragma once

#include "app/session/session.h"
#include <adwaita.h>

#define COP_TYPE_IMPORT_DIALOG (cop_import_dialog_get_type())
G_DECLARE_FINAL_TYPE(CopImportDialog, cop_import_dialog, COP, IMPORT_DIALOG, AdwWindow)

void cop_import_dialog_present(GtkWindow *parent, CopSession *session);
