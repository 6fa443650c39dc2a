# The walk-through of doc/firmware.md, and its project under other build systems.

load_lib transcript.exp

set printed_by_station {sent 21 C, 1013 hPa, 47% \(checksum bc1e\)}

# A top folder whose build for this compiler is the one under test. Its packages count as installed.
file mkdir walk/bin walk/contrib/recipes
file copy recipes/firmware walk/contrib/recipes
file copy $srcdir/../bootstrap walk
file link -symbolic walk/configure [file normalize $srcdir/../configure]
file link -symbolic walk/build-arm-none-eabi $peepx_builddir
write_file walk/bin/dpkg-query "#!/bin/sh\necho installed\n"
file attributes walk/bin/dpkg-query -permissions +x

# One shell runs all the commands, and prints a line of dashes after each.
set commands [commands_in [join [examples doc/firmware.md console] ""]]
set script [join [lmap { command shown } $commands { set command }] "\necho -----\n"]
lassign [run_command env -C walk -u CC PATH=[pwd]/walk/bin:[file dirname $peepx_gcc]:$env(PATH) sh -c $script] status printed
set outputs [split [string map { -----\n \0 } $printed] \0]
foreach output $outputs { command shown } $commands {
    # A line of three dots stands for any lines.
    set pattern [regsub -all {\\\.\\\.\\\.(\\s\+)?} [output_pattern $shown] {.*}]
    check "the walk-through: [string range $command 0 50]" { [regexp $pattern $output] }
}
check "the walk-through's image prints what it should" { [regexp $printed_by_station $printed] }

foreach { system commands } [list \
    CMake "cmake -B out -DCMAKE_TOOLCHAIN_FILE=cortex-m4.cmake -Dpeepx_DIR=$prefix/lib/cmake/peepx && make -C out" \
    Meson "meson setup out --cross-file cortex-m4.ini -Dpkg_config_path=$prefix/lib/pkgconfig && meson compile -C out" \
] {
    file copy recipes/firmware $system
    check_result "with $system the link step makes the firmware fit" \
        [run_command env -C $system -u CC PATH=[file dirname $peepx_gcc]:$env(PATH) sh -c "$commands && nm out/station.elf"] 0 \
        {peepx\.literal}
    check_result "with $system the firmware runs" [run_program $system/out/station.elf] 0 $printed_by_station
}
