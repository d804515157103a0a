/* The cells of PoP: before a run, during it, and replayed afterwards. */
#pragma once

#include "ui/gtk/views/view.h"

CopView *cop_cells_view_new(CopSession *session, GActionMap *actions);
