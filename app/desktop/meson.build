if gtk_dep.found()
  executable('coppice-desktop', 'application.c', 'main.c', 'window-state.c', desktop_resources,
    dependencies: gtk_dep,
    install: true,
    install_rpath: program_rpath,
  )
endif
