# What the step does with libraries, data and calls, once it sees them all.

proc is_thumb_board {} { string match cortex* $::name }

proc code_of { function } {
    return [lindex [run_command [binutil objdump] -d --disassemble=$function image] 1]
}

# Links SOURCE, compiled as its two parts with ARGS, into `reference` and `image`.
# Returns the remarks.
proc build_parts { source args } {
    foreach { image flags } [list reference {} image [list {*}$::step -fplugin-arg-peepx-disable=outline-early,outline-late]] {
        set objects [lmap part { 1 2 } {
            drive {*}$flags {*}$args -DPART=$part -c $::inputs/$source -o $part.o
            string cat $part.o
        }]
        set printed [link $image {*}$objects {*}[compile other {} {*}$flags] {*}$flags {*}$args]
    }
    return [lindex $printed 1]
}

proc line_marked { mark } {
    return [expr { [lsearch -glob [split [read_file $::inputs/library.c] \n] "*/\\* $mark \\*/"] + 1 }]
}

# What a debugger would say of each instruction of FUNCTION in IMAGE.
proc places_in { image function } {
    regexp -line "^(\\w+) (\\w+) . $function\$" [lindex [run_command [binutil nm] -S $image] 1] all start size
    set addresses {}
    for { set at 0 } { $at < "0x$size" } { incr at 2 } { lappend addresses [format %x [expr { "0x$start" + $at }]] }
    return [lindex [run_command [binutil addr2line] -f -e $image {*}$addresses] 1]
}

# The ranges of DUMP that begin in FUNCTION, relative to that.
proc ranges_in { image dump function } {
    regexp -line "^(\\w+) (\\w+) . $function\$" [lindex [run_command [binutil nm] -S $image] 1] all start size
    set text [lindex [run_command [binutil readelf] --debug-dump=$dump $image] 1]
    set found {}
    foreach { all begin end } [regexp -all -inline {(?:pc=|\s)(\w{8})(?:\.\.| )(\w{8})(?= \(DW|\n)} $text] {
        if { [string is xdigit $begin$end] && "0x$begin" >= "0x$start" && "0x$begin" < "0x$end"
             && "0x$begin" < "0x$start" + "0x$size" } {
            lappend found [expr { "0x$begin" - "0x$start" }] [expr { "0x$end" - "0x$start" }]
        }
    }
    return $found
}

proc lines_in { image } { lindex [run_command [binutil readelf] --debug-dump=decodedline $image] 1 }

proc use_script { name args } {
    write_file $name [string map $args [read_file $::inputs/board.ld]]
    set ::system [string map [list $::inputs/board.ld $name] [dict get [systems] $::name]]
}

proc link_library { args } {
    set objects [compile other library-user {*}$::step]
    link reference {*}$objects lib.a {*}$args
    return [lindex [link image {*}$objects lib.a {*}$::step {*}$args] 1]
}

proc make_library { args } {
    drive -O2 -fno-function-sections -fno-data-sections -fno-toplevel-reorder {*}$args \
        -c $::inputs/library.c -o library.o
    write_file more.c "int elsewhere (int x) { return x; }\n"
    drive -c more.c
    file delete lib.a
    run_command [binutil ar] rcs lib.a library.o more.o
}

proc test_libraries {} {
    global name
    foreach debug { -gdwarf-5 {-gdwarf-4 -gz} -gdwarf-2 } {
        make_library {*}$debug
        set printed [link_library]
        check "$name: a library loses its unused functions, with $debug" \
            { [regexp {dropped 5 unused functions from 1 } $printed] && [runs_like image reference]
              && ![regexp {unused_|elsewhere} [symbols_of image]] && [regexp {elsewhere} [symbols_of reference]] }
        set is_same [expr { [regexp "library.c:[line_marked CALL]\\M" [places_in image chooses]]
                            && [llength [ranges_in image loc chooses]] > 0 }]
        foreach function { triple jumps chooses } {
            set is_same [expr { $is_same && [places_in image $function] eq [places_in reference $function]
                                && [ranges_in image loc $function] eq [ranges_in reference loc $function]
                                && [ranges_in image frames $function] eq [ranges_in reference frames $function] }]
        }
        check "$name: its lines, variables and frames keep their places, with $debug" { $is_same }
    }
    check "$name: the lines of a dropped function go too" \
        { [regexp "library.c +[line_marked LOST] " [lines_in reference]]
          && ![regexp "library.c +[line_marked LOST] " [lines_in image]] }
    write_file names.ld "SECTIONS { .names : { LONG (named_by_script) } > flash }"
    foreach { what flags symbol } { "a script" names.ld named_by_script "-u" -Wl,-u,unused_last unused_last } {
        link_library $flags
        check "$name: a function that $what names stays" \
            { [regexp $symbol [symbols_of image]] && ![regexp unused_first [symbols_of image]]
              && [runs_like image reference] }
    }
    set ::system [dict replace $::system link [list {*}[dict get $::system link] -Wl,--gc-keep-exported]]
    link_library
    check "$name: so does one that the linker keeps for a reason of its own" \
        { [regexp {unused_first} [symbols_of image]] && [runs_like image reference] }
    use_script discards.ld "*(.ARM.exidx* .eh_frame .note*)" "*(*)"
    link_library -Wl,-uunused_last
    check "$name: a script that discards the rest loses no function that is needed" \
        { [regexp {unused_last} [symbols_of image]] && [runs_like image reference] }
    set ::system [dict get [systems] $name]
    make_library -fpatchable-function-entry=2
    link_library
    check "$name: a member with a table of its functions is left whole" { [regexp {unused_first} [symbols_of image]] }
    make_library -fPIE -fvisibility=hidden -fno-jump-tables
    link_library
    check "$name: code that computes with its own address is left whole" \
        { [regexp {unused_first} [symbols_of image]] && [runs_like image reference] }
}

proc pool_has_greeting {} { regexp {0000000c . peepx\.literal} [run_command [binutil nm] -S image] }

proc test_data {} {
    global name
    set printed [build_parts data.c]
    check "$name: equal tables become one, unless their addresses are used" \
        { [regexp {merged 1 constants} $printed] && [runs_like image reference]
          && [llength [lsort -unique [regexp -all -inline -line {^\w+ . indexed$} [symbols_of image]]]] == 1 }
    check "$name: a string lies in the end of another" \
        { [regexp -all {ending} [loaded_bytes image]] == 1 }
    check "$name: a string goes with its last user" \
        { [regexp {never needed} [loaded_bytes reference]] && ![regexp {never needed|nor this} [loaded_bytes image]] }
    if { ![is_thumb_board] } return
    check "$name: neighbouring variables have one base" { [regexp {shared base to [1-9]} $printed] }
    check "$name: a string lies among the code, once" \
        { [pool_has_greeting] && [regexp -all {only here} [loaded_bytes image]] == 1 }
    check "$name: common variables have one base" \
        { [regexp {shared base to [1-9]} [build_parts data.c -fcommon]] && [runs_like image reference] }

    use_script split.ld "INCLUDE in-ram.ld" "*(.text.greeting_too .text.ending1)"
    build_parts data.c
    check "$name: a string that code in flash uses too does not go into RAM" \
        { ![pool_has_greeting] && [runs_like image reference] }

    use_script marked.ld "*(.rodata*" "constants = .; *(.rodata*"
    write_file asks.h { extern char constants[]; static char *volatile asked __attribute__ ((used)) = constants; }
    build_parts data.c -include asks.h
    check "$name: strings stay behind a label that the program can compare them with" \
        { ![pool_has_greeting] && [runs_like image reference] }
    set ::system [dict get [systems] $name]
}

proc test_calls {} {
    global name
    # Thumb's position-independent code has instructions that the records do not describe.
    set printed [build_parts calls.c -g -fno-pie -no-pie]
    check "$name: what is known of callers and callees changes no result" { [runs_like image reference] }
    if { $name eq "cortex-m0" } {
        check "$name: a result is not tested where the callee has set the flags" \
            { [regexp {dropped 2 tests} $printed] && ![regexp {cmp} [code_of test_moved][code_of test_through]] }
    } elseif { $::peepx_backend ne "i386" } {
        set frames [lindex [run_command [binutil readelf] --debug-dump=frames image] 1]
        set entries [split [string map { " FDE " \1 } $frames] \1]
        # The start-up code of AArch64 and RISC-V has no return address.
        check "$name: one function stops saving registers, and tells the debugger" \
            { [regexp {stopped saving [1-9]} $printed]
              && [llength [lsearch -all -regexp $entries {DW_CFA_undefined: r(?!30 |1 )}]] == 1 }
    }
}
