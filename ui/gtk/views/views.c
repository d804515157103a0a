/* The table of views, in the order of the switcher. */
#include "ui/gtk/views/heatmap-page.h"

static const CopViewKind kinds[] = {
    {.name = "heatmap",
     .title = "Heatmap",
     .tooltip = "The values as colours, with their trees",
     .create = cop_heatmap_page_new},
    {0},
};

const CopViewKind *cop_view_kinds(void)
{
    return kinds;
}
