/* Merge height and inertia against k, where a click cuts; silhouettes; cophenetic correlation. */
#pragma once

#include "ui/gtk/views/view.h"

CopView *cop_judge_view_new(CopSession *session, GActionMap *actions);
