/* What shows while nothing is open: the samples, recent files and a place to drop a file. */
#pragma once

#include <adwaita.h>

#define COP_TYPE_WELCOME_PAGE (cop_welcome_page_get_type())
G_DECLARE_FINAL_TYPE(CopWelcomePage, cop_welcome_page, COP, WELCOME_PAGE, AdwBin)
