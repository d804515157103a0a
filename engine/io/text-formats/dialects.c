#include "io/text-formats/dialects.h"

static const CopDialect *const dialects[] = {
    &cop_cdt_dialect,
    &cop_cluster3_dialect,
    &cop_featurecounts_dialect,
    &cop_htseq_dialect,
};

gboolean cop_dialect_apply(CopGrid *grid, CopLayout *layout, const char *format, GError **error)
{
    /* The name of a container, such as xlsx, says nothing of the table in it. */
    if (g_strcmp0(format, layout->format) == 0)
        format = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(dialects); i++) {
        const CopDialect *dialect = dialects[i];
        if (format ? !g_str_equal(format, dialect->name) : !dialect->matches(grid))
            continue;
        CopPreview *preview = cop_source_get_preview(grid->source);
        if (preview && !layout->format)
            preview->title = dialect->title;
        if (!layout->format)
            layout->format = dialect->name;
        layout->detects_text = TRUE;
        return dialect->adapt(grid, layout, error);
    }
    return TRUE;
}
