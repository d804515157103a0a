/* The tables of the read counters featureCounts and HTSeq. */
#include "io/text-formats/dialects.h"
#include "io/text-formats/lines.h"

static const char *const positions[] = {"Chr", "Start", "End", "Strand", "Length"};

static gboolean is_featurecounts(const CopGrid *grid)
{
    for (gsize i = 0; i < G_N_ELEMENTS(positions); i++)
        if (cop_grid_find_heading(grid, positions[i], g_ascii_strncasecmp) < 0)
            return FALSE;
    return TRUE;
}

static gboolean adapt_featurecounts(CopGrid *grid, CopLayout *layout, GError **error)
{
    if (!is_featurecounts(grid))
        return cop_line_fail(grid, grid->rows[0].line, error,
                             "a featureCounts header has Chr, Start, End, Strand and Length");
    layout->header = "yes";
    cop_warn_of_open_end(grid);
    /* R and pandas put the row numbers just before Geneid. */
    const gint64 gene = cop_grid_find_heading(grid, "Geneid", g_ascii_strncasecmp);
    const gboolean is_numbered =
        gene == 1 && (cop_grid_get_cell(grid, grid->rows, 0).length == 0 ||
                      cop_grid_profile(grid, grid->rows).cells < grid->width);
    if (!cop_layout_state_roles(layout, grid, MAX(gene, 0), is_numbered, error))
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(positions); i++)
        layout->roles[cop_grid_find_heading(grid, positions[i], g_ascii_strncasecmp)] =
            COP_ROLE_ANNOTATION;
    return TRUE;
}

const CopDialect cop_featurecounts_dialect = {"featurecounts", "a featureCounts table",
                                              is_featurecounts, adapt_featurecounts};

/* As HTSeq writes them, as its first releases did, and as STAR does. */
static const char *const tallies[] = {
    "__no_feature",
    "__ambiguous",
    "__too_low_aQual",
    "__not_aligned",
    "__alignment_not_unique",
    "no_feature",
    "too_low_aQual",
    "not_aligned",
    "alignment_not_unique",
    "N_unmapped",
    "N_multimapping",
    "N_noFeature",
    "N_ambiguous",
    NULL,
};

static gboolean is_tally(const CopGrid *grid, const CopRow *row)
{
    const CopCell name = cop_grid_get_cell(grid, row, 0);
    return memchr(name.start, '_', name.length) && cop_cell_is_one_of(&name, tallies);
}

/* Sorting by name puts the tallies anywhere. */
static gboolean is_htseq(const CopGrid *grid)
{
    for (gint64 i = 0; i < grid->n_rows; i++) {
        const char *name = cop_skip_blanks(grid->rows[i].start);
        if (strchr("_ntaN", name[*name == '"']) && is_tally(grid, &grid->rows[i]))
            return i > 0 || cop_grid_profile(grid, grid->rows).numbers > 0;
    }
    return FALSE;
}

static gboolean adapt_htseq(CopGrid *grid, CopLayout *layout, GError **error)
{
    gint64 kept = 0;
    for (gint64 i = 0; i < grid->n_rows; i++) {
        const CopCell name = cop_grid_get_cell(grid, &grid->rows[i], 0);
        if (is_tally(grid, &grid->rows[i]) || cop_cell_is(&name, "ambiguous") ||
            (name.length >= 2 && strncmp(name.start, "__", 2) == 0))
            grid->skipped_lines++;
        else
            grid->rows[kept++] = grid->rows[i];
    }
    grid->n_rows = kept;
    if (kept == 0)
        return cop_source_fail(grid->source, error, "the table has HTSeq's tallies but no genes");
    return cop_layout_state_roles(layout, grid, 0, 1, error);
}

const CopDialect cop_htseq_dialect = {"htseq", "an HTSeq table", is_htseq, adapt_htseq};
