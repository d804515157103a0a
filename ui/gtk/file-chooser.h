/* Asks for a path with the desktop's own dialog. */
#pragma once

#include <gtk/gtk.h>

typedef struct {
    const char *title;
    const char *stem;              /* the name to suggest for a new file; NULL to open one */
    const char *const *extensions; /* the formats for a new file; ends with NULL */
} CopFileQuestion;

typedef void (*CopPathFunc)(const char *path, gpointer data);

/* Calls `on_chosen` unless the user cancels or the window closes, and then `free_data` if it is
 * not NULL. */
void cop_choose_file(GtkWidget *parent, const CopFileQuestion *question, CopPathFunc on_chosen,
                     gpointer data, GDestroyNotify free_data);

/* The same for a folder that exists. */
void cop_choose_folder(GtkWidget *parent, const char *title, CopPathFunc on_chosen, gpointer data,
                       GDestroyNotify free_data);
