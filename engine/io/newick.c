#include "io/newick.h"

#include "core/memory.h"
#include "io/number.h"

typedef struct {
    gint64 node;
    int children_written;
} Visit;

static void write_leaf(FILE *stream, const CopTextColumn *names, gint64 leaf)
{
    if (!names) {
        fprintf(stream, "%" G_GINT64_FORMAT, leaf + 1);
        return;
    }
    /* Outside quotes, even an underscore changes: it stands for a space. */
    const char *name = names->values[leaf];
    if (*name && !name[strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS ".-\\")]) {
        fputs(name, stream);
        return;
    }
    fputc('\'', stream);
    gboolean escapes = FALSE;
    for (const char *p = name; *p; p++) {
        if (*p == '\'')
            fputc('\'', stream);
        fputc(*p == '\n' || *p == '\r' ? ' ' : *p, stream);
        /* Biopython would take the quote for an escaped one, and misread the rest of the tree. */
        escapes = *p == '\\' && !escapes;
        if (escapes && (p[1] == '\'' || p[1] == '\0')) {
            fputc(' ', stream);
            escapes = FALSE;
        }
    }
    fputc('\'', stream);
}

static double get_height(const CopTree *tree, gint64 node)
{
    return node < tree->leaves ? 0 : tree->merges[node - tree->leaves].height;
}

gboolean cop_newick_write(FILE *stream, const CopTree *tree, const CopTextColumn *names,
                          GError **error)
{
    g_autofree Visit *path = cop_new(Visit, tree->leaves, error);
    if (!path)
        return FALSE;

    path[0] = (Visit){.node = 2 * tree->leaves - 2};
    for (gint64 depth = 0; depth >= 0;) {
        Visit *visit = &path[depth];
        if (visit->node < tree->leaves) {
            write_leaf(stream, names, visit->node);
        } else if (visit->children_written < 2) {
            const CopMerge *merge = &tree->merges[visit->node - tree->leaves];
            const gboolean is_left = visit->children_written++ == 0;
            fputc(is_left ? '(' : ',', stream);
            path[++depth] = (Visit){.node = (gint64)(is_left ? merge->left : merge->right)};
            continue;
        } else {
            fputc(')', stream);
        }
        if (--depth >= 0) {
            char text[G_ASCII_DTOSTR_BUF_SIZE];
            double length = get_height(tree, path[depth].node) - get_height(tree, visit->node);
            fprintf(stream, ":%s", cop_number_format(length, text));
        }
    }
    fputs(";\n", stream);
    return TRUE;
}
