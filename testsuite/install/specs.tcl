# The installed peepx.specs, on the command lines of real builds.

set specs --specs=$prefix/lib/peepx.specs
set linking [list -Oz -ffunction-sections -fopt-info-optimized {*}[target_link_flags] -o linked]

proc check_links { name args } {
    check_result $name [compile_plain {*}$::linking {*}$args] 0 {peepx: link: the image takes}
}

check_links "the specs run the link step" $specs
check "its program runs" { [lindex [run_program linked] 0] == 0 }
check_links "the specs are found by name" -B$prefix/lib/ --specs=peepx.specs
check_links "the specs may be given twice" $specs $specs
check_links "the specs of two installations may be given" --specs=$peepx_specs $specs
foreach plugin [list peepx peepx.so $prefix/lib/peepx.so] {
    check_links "the specs go with -fplugin=[string map [list $prefix PREFIX] $plugin]" \
        -fplugin=$plugin @disable=loops $specs
}
check_links "the specs go with -fplugin and -flto" $specs -fplugin=peepx.so -flto

write_file start.S "#ifndef __PEEPX__\n#error\n#endif\n.text\n"
write_file plain.s ".text\n"
write_file header.h "static inline int twice (int n) { return 2 * n; }\n"
foreach { name flags } {
    -E { -E -o sample.i sample.c }
    -S { -S sample.c }
    -M { -M -MF sample.d sample.c }
    -MD { -MD -pipe -c sample.c }
    -fsyntax-only { -fsyntax-only sample.c }
    -save-temps { -save-temps -c sample.c }
    assembly { -c start.S plain.s }
    "making a precompiled header" { -c header.h }
    "using a precompiled header" { -Winvalid-pch -include header.h -c sample.c }
} {
    check_result "the specs go with $name" [run_command $peepx_gcc {*}[target_flags] -Oz $specs -fplugin=peepx.so {*}$flags] 0 {^$}
}

write_file other-gcc "#!/bin/sh\necho other\n"
run_command chmod +x other-gcc
check_result "the link step says when it has no build for its caller" \
    [run_command env COLLECT_GCC=./other-gcc $prefix/lib/peepx/link] 1 {has no build for ./other-gcc}

set spaced "[pwd]/my 100% tools"
check_result "another prefix prints its flag" [make_here install prefix=$spaced] 0 {--specs=\S*/my 100% tools/lib/peepx.specs'}
check_links "a prefix may have spaces" --specs=$spaced/lib/peepx.specs
check_result "pkg-config keeps such a flag whole" \
    [run_command env PKG_CONFIG_PATH=$spaced/lib/pkgconfig sh -c {eval "set -- $(pkg-config --cflags peepx-specs)"; ls "${1#*=}"}] 0 {}
make_here uninstall prefix=$spaced
check "make uninstall empties such a prefix" { [files_under $spaced] eq "" }

# An object from ccache brings its unit's report along.
proc build_with_ccache {} {
    file delete -force cached
    run_command ccache -z
    run_command ccache $::peepx_gcc {*}[target_flags] -Oz $::specs -fplugin-arg-peepx-report=cached -c sample.c -o cached.o
    run_command $::peepx_gcc {*}[target_flags] $::specs cached.o {*}[target_link_flags] -o linked
    return [list [regexp -line {^\w+_cache_hit\t1$} [lindex [run_command ccache --print-stats] 1]] \
                [lindex [run_command $::prefix/bin/peepx-report cached] 1]]
}
lassign [build_with_ccache] first_hits first_report
lassign [build_with_ccache] second_hits second_report
check "a hit of ccache gives the same report" {
    !$first_hits && $second_hits && $first_report eq $second_report && [regexp {Image linked.*Measured} $first_report]
}
