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
