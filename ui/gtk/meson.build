gtk_dep = dependency('', required: false)

desktop_deps = [
  dependency('gtk4', version: '>= 4.8', required: get_option('desktop'), include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', required: get_option('desktop'),
    include_type: 'system'),
  dependency('epoxy', required: get_option('desktop'), include_type: 'system'),
  scene_library_dep,
  session_dep,
]
foreach dep : desktop_deps
  if not dep.found()
    subdir_done()
  endif
endforeach

# Newer releases then neither warn about what 4.8 needs nor let in what it lacks.
gtk_args = [
  '-DG_LOG_DOMAIN="coppice"',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8', '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2', '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
]

gtk_library = static_library('widgets',
  'entry-row.c',
  'exporter.c',
  'figure-dialog.c',
  'file-chooser.c',
  'graphics.c',
  'import-dialog.c',
  'inspector.c',
  'job-bar.c',
  'menus.c',
  'opener.c',
  'param-editor.c',
  'param-form.c',
  'param-row.c',
  'preview-grid.c',
  'result-page.c',
  'saving.c',
  'sidebar.c',
  'step-list.c',
  'target-button.c',
  'view-stack.c',
  'unsaved.c',
  'views/appearance-form.c',
  'views/canvas.c',
  'views/card.c',
  'views/choice.c',
  'views/compare-view.c',
  'views/dimension-view.c',
  'views/drawing.c',
  'views/gl-layer.c',
  'views/heatmap-actions.c',
  'views/heatmap-menu.c',
  'views/heatmap-page.c',
  'views/heatmap-pointer.c',
  'views/heatmap-view.c',
  'views/hover-layer.c',
  'views/judge-view.c',
  'views/k-distances.c',
  'views/linked-view.c',
  'views/methods-view.c',
  'views/neighbours-view.c',
  'views/notice.c',
  'views/option-row.c',
  'views/profiles-view.c',
  'views/search-bar.c',
  'views/selection-actions.c',
  'views/selection-transfer.c',
  'views/toast.c',
  'views/track-colours.c',
  'views/scatter-input.c',
  'views/scatter-state.c',
  'views/scatter-view.c',
  'views/selectivity-view.c',
  'views/slices-area.c',
  'views/slices-page.c',
  'views/table-export.c',
  'views/table-view.c',
  'views/track-list.c',
  'views/view.c',
  'views/views.c',
  'welcome-page.c',
  'window.c',
  c_args: gtk_args,
  dependencies: desktop_deps,
)

gtk_dep = declare_dependency(
  link_with: gtk_library,
  compile_args: gtk_args,
  dependencies: desktop_deps,
)
