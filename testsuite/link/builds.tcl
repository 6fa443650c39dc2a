# Builds and runs the suite's program for one system: a hosted one, or a board.
# The dictionary `system` has the flags for compiling and linking, the units, and
# the command that runs an image.

set inputs $srcdir/$subdir/inputs
set step [list --specs=$peepx_specs]

proc board { flags flash ram qemu } {
    return [dict create \
        flags [list {*}$flags -ffreestanding -fno-pie -fno-asynchronous-unwind-tables] \
        link [list -nostdlib -static -no-pie -Wl,--build-id=none,--no-warn-rwx-segments \
                  -Wl,--defsym=FLASH=$flash,--defsym=RAM=$ram -T $::inputs/board.ld] \
        units start \
        run [list {*}$qemu -nographic -monitor none -serial none -semihosting -kernel]]
}

# By their names.
proc systems {} {
    set all {}
    if { [target_is_hosted] } {
        dict set all hosted [dict create flags {} link {} units {} run [emulator]]
    }
    if { $::peepx_backend eq "arm" } {
        foreach cpu { cortex-m0 cortex-m4 } {
            dict set all $cpu [board [list -mcpu=$cpu -mthumb -mfloat-abi=soft] 0 0x20000000 \
                                   { qemu-system-arm -M mps2-an386 }]
        }
    } elseif { $::peepx_backend eq "riscv" } {
        dict set all rv32imac [board { -march=rv32imac -mabi=ilp32 } 0x80000000 0x80400000 \
                                   { qemu-system-riscv32 -M virt -bios none }]
    }
    return $all
}

proc is_board {} { expr { [dict get $::system units] ne "" } }

proc drive { args } {
    return [run_command $::peepx_gcc {*}[dict get $::system flags] -Oz -ffunction-sections \
                -fdata-sections -fno-ipa-icf {*}$args]
}

# Compiles UNITS into FOLDER, and returns the objects.
proc compile { folder units args } {
    file mkdir $folder
    return [lmap unit [concat $units [dict get $::system units]] {
        drive {*}$args -c $::inputs/$unit.c -o $folder/$unit.o
        string cat $folder/$unit.o
    }]
}

# Makes IMAGE. Returns the status, and what was printed.
proc link { image args } {
    file delete $image
    set size [expr { [is_board] && ![string match *FLASH_SIZE* $args]
                     ? "-Wl,--defsym=FLASH_SIZE=1M" : "" }]
    return [drive {*}$args {*}$size {*}[dict get $::system link] -Wl,--gc-sections \
                -fopt-info-optimized-missed -o $image]
}

proc output_of { image } {
    return [run_command timeout 20 {*}[dict get $::system run] ./$image]
}

# Whether IMAGE ends well, and prints what REFERENCE does.
proc runs_like { image reference } {
    set ours [output_of $image]
    return [expr { [regexp {^0 .sum } $ours] && $ours eq [output_of $reference] }]
}

proc symbols_of { image } { lindex [run_command [binutil nm] $image] 1 }

# The bytes that would be flashed.
proc loaded_bytes { image } {
    run_command [binutil objcopy] -O binary -R .note.gnu.build-id $image $image.bin
    return [read_file $image.bin]
}
