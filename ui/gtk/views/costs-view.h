/* The time and memory of PoP against its number of cells, from runs that the user starts. */
#pragma once

#include "ui/gtk/views/view.h"

CopView *cop_costs_view_new(CopSession *session, GActionMap *actions);
