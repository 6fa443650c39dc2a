# meson setup --cross-file cortex-m4.ini -Dpkg_config_path=LIBDIR/pkgconfig
project('station', 'c', default_options: ['buildtype=plain', 'b_staticpic=false'])
peepx = dependency('peepx-specs')

drivers = static_library('drivers', 'radio.c', 'sensors.c', dependencies: peepx)
executable('station.elf', 'main.c', 'start.c', link_with: drivers, dependencies: peepx,
  link_args: ['-nostartfiles', '-T' + meson.current_source_dir() / 'board.ld', '-Wl,--gc-sections'])
