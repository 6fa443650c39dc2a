# The manual's commands and lists, against the installation in $prefix.

# A project with the files that the examples name. Its test objects to outlining.
file mkdir manual/bin
cd manual
foreach name { main firmware solver } { file copy $srcdir/plugin/sample.h $name.c }
file link -symbolic build $peepx_builddir
file link -symbolic md [file normalize $srcdir/../md]
write_file bin/gcc "#!/bin/sh\nexec $peepx_gcc \"\$@\"\n"
write_file run-tests "#!/bin/sh\n! nm app | grep peepx\n"
run_command chmod +x bin/gcc run-tests
write_file Makefile "CFLAGS = -Oz -fplugin=peepx.so\napp: [list $srcdir/../contrib/recipes/app.c]\n\tgcc \$(CFLAGS) \$< -o \$@\n"

foreach page { README.md doc/using.md doc/reports.md } {
    set count 0
    foreach commands [examples $page sh] {
        # .ci/run and `make check-release` follow the steps that build peepx.
        if { [regexp {bootstrap|configure} $commands] } { continue }
        check_result "example [incr count] of $page runs" \
            [run_command env PATH=[pwd]/bin:$prefix/bin:$env(PATH) LD_LIBRARY_PATH=$prefix/lib \
                 LIBRARY_PATH=$prefix/lib sh -ec $commands] 0 {}
    }
    check "$page has an example" { $count > 0 }
}
write_file attributes.c [join [examples doc/using.md c]]
check_result "the manual's attributes are known" \
    [run_command $peepx_gcc -fplugin=$peepx_plugin -Werror -fsyntax-only attributes.c] 0 {^$}
cd ..

regexp {(?s).*?Tuning} [lindex [compile_sample -fsyntax-only @help] 1] help
set options [lmap { whole name } [regexp -all -inline -line {^  ([a-z-]+)=} $help] { set name }]
foreach page { doc/using.md doc/peepx.7 } {
    set text [string map { \\- - } [read_file $srcdir/../$page]]
    set missing [lmap name $options { if { [regexp "\[` \]$name\[=`\n\]" $text] } continue; set name }]
    check "$page lists every option" { [llength $options] > 10 && $missing eq "" }
}
foreach page [glob $prefix/share/man/man?/*] {
    check_result "[file tail $page] formats without a warning" [run_command groff -man -ww -z $page] 0 {^$}
}
