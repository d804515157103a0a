test_env = {
  'G_TEST_SRCDIR': meson.project_source_root(),
  'G_TEST_BUILDDIR': meson.project_build_root(),
}

# SIMDe stands in for the instructions, so the AVX-512 kernels are tested on any processor.
emulated_kernels = static_library('kernels-emulated',
  meson.project_source_root() / 'engine/cpu/kernels/avx512.c',
  c_args: ['-Dcop_kernels_avx512=cop_kernels_emulated', '-Wno-psabi'],
  include_directories: [include_directories('emulated'), engine_include],
  dependencies: gio_dep,
  override_options: ['optimization=1', 'b_sanitize=none'],
)

support_dep = declare_dependency(
  link_with: static_library('support',
    'places.c', 'reference-distance.c', 'reference-replay.c', 'shapes.c',
    link_with: emulated_kernels,
    include_directories: root_include,
    dependencies: engine_test_dep,
  ),
  include_directories: root_include,
  dependencies: [engine_test_dep, dependency('threads')],
)

# The window's tests build their own copy; this one is for the compiler's and the linter's checks.
probe_deps = [dependency('gtk4-x11', required: false, include_type: 'system'), json_dep,
  dependency('x11', required: false, include_type: 'system')]
if gtk_dep.found() and probe_deps[0].found() and probe_deps[2].found()
  shared_module('window-probe', 'window-probe.c', c_args: '-DGDK_DISABLE_DEPRECATION_WARNINGS',
    dependencies: probe_deps)
endif
