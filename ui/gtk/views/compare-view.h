/* The entry's clusters against an annotation or another run. A click selects a cell's members. */
#pragma once

#include "ui/gtk/views/view.h"

CopView *cop_compare_view_new(CopSession *session, GActionMap *actions);
