# What ./bootstrap decides, with stand-ins that only say how they were run.

file mkdir bootstrap
file copy $srcdir/../bootstrap bootstrap
foreach { name text } {
    configure {echo "configure $*"; echo "TARGET_GCC = $(command -v "${2#*=}")" > Makefile}
    bin/dpkg-query {case $* in *-plugin-dev* | *arm*) ;; *) echo installed ;; esac}
    bin/apt-get {:}
    bin/sudo {exec env "$@"}
    bin/make {echo "make $*"}
    one/arm-none-eabi-gcc {echo arm-none-eabi}
    other/arm-none-eabi-gcc {echo arm-none-eabi}
} {
    write_file bootstrap/$name "#!/bin/sh\n$text\n"
    file attributes bootstrap/$name -permissions +x
}

proc bootstrap { args } { run_command env PATH=[pwd]/bootstrap/bin:/usr/bin:/bin bootstrap/bootstrap {*}$args }

check_result "bootstrap builds for a vendor's compiler, installs none, and says what to type" \
    [bootstrap --with-gcc=bootstrap/one/arm-none-eabi-gcc] 0 \
    {^configure --quiet --with-gcc=/.*make -C build-arm-none-eabi .*--specs='/\S*/build-arm-none-eabi/peepx.specs'}
check_result "bootstrap gives another compiler of that name its own folder" \
    [bootstrap build --with-gcc=bootstrap/other/arm-none-eabi-gcc] 0 {^configure.*make -C build-arm-none-eabi-2 }
check_result "bootstrap finds a compiler's folder again" \
    [bootstrap --with-gcc=bootstrap/one/arm-none-eabi-gcc] 0 {^make -C build-arm-none-eabi }
check_result "bootstrap installs Debian's compiler" [bootstrap --with-gcc=arm-none-eabi-gcc packages] 0 \
    {^Installing gcc-arm-none-eabi libnewlib-arm-none-eabi}
check_result "bootstrap installs the system compiler's headers" [bootstrap build] 0 {^Installing gcc-12-plugin-dev\n.*make -C build }
check_result "bootstrap refuses what is no compiler" [bootstrap --with-gcc=nonesuch] 1 {cannot run 'nonesuch'}
