/* The rows or columns as points, on any two columns or principal components. */
#pragma once

#include "ui/gtk/views/view.h"

CopView *cop_scatter_view_new(CopSession *session, GActionMap *actions);

/* The same with the objective's curve, and the trails of the centres that it saw move. */
CopView *cop_convergence_view_new(CopSession *session, GActionMap *actions);
