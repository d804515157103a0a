cli_sources = files(
  'arguments.c',
  'command-backends.c',
  'command-compare.c',
  'command-bench.c',
  'command-convert.c',
  'command-cut.c',
  'command-gui.c',
  'command-hosts.c',
  'command-job.c',
  'command-jobs.c',
  'command-judge.c',
  'command-plot.c',
  'command-tui.c',
  'commands.c',
  'figure-flags.c',
  'flags.c',
  'heap.c',
  'help-completion.c',
  'help-man.c',
  'help-markdown.c',
  'help.c',
  'interrupt.c',
  'judged.c',
  'main.c',
  'output-kinds.c',
  'outputs.c',
  'progress.c',
  'remote-report.c',
  'remote-run.c',
  'suggest.c',
  'summary.c',
  'terminal.c',
  'usage.c',
)

coppice_program = executable('coppice', cli_sources,
  c_args: [
    '-DCOP_HAVE_PLOTS=@0@'.format(scene_dep.found().to_int()),
    '-DCOP_HAVE_TUI=@0@'.format(tui_dep.found().to_int()),
  ],
  include_directories: root_include,
  dependencies: [session_dep, scene_dep, tui_dep, dependency('threads')],
  install: true,
  install_rpath: program_rpath,
)

if meson.can_run_host_binaries()
  custom_target('coppice.1',
    output: 'coppice.1',
    command: [coppice_program, 'help', '--man'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
  # The one page describes these too.
  foreach name : ['coppice-worker'] + (gtk_dep.found() ? ['coppice-desktop'] : [])
    install_symlink(name + '.1', pointing_to: 'coppice.1', install_dir: get_option('mandir') / 'man1')
  endforeach
endif

install_data('completion.bash',
  rename: 'coppice',
  install_dir: get_option('datadir') / 'bash-completion/completions',
)
