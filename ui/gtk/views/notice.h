/* Covers a view while it has nothing to show: it is busy, or says why. Put it in an overlay. */
#pragma once

#include <adwaita.h>

#define COP_TYPE_NOTICE (cop_notice_get_type())
G_DECLARE_FINAL_TYPE(CopNotice, cop_notice, COP, NOTICE, AdwBin)

void cop_notice_show_busy(CopNotice *self, const char *text);
void cop_notice_show_text(CopNotice *self, const char *text);
void cop_notice_show_error(CopNotice *self, const GError *error);
void cop_notice_hide(CopNotice *self);
