# The report of an image, and the comparison of two.

proc link_sample { folder args } {
    return [compile_plain -Oz --specs=$::peepx_specs -ffunction-sections -Wl,--gc-sections {*}[target_link_flags] \
                @report=$folder @report-measure=0 -o image {*}$args]
}

# Whether the rows of each table of TEXT that has a total add up to it.
proc totals_add_up { text } {
    set tables [regexp -all -inline {(?:\n +-?\d+ [^\n]*)+  total(?=\n|$)} $text]
    foreach table $tables {
        set numbers [lmap { all number } [regexp -all -inline {\n +(-?\d+)} $table] { set number }]
        if { [tcl::mathop::+ {*}$numbers] != 2 * [lindex $numbers end] } { return 0 }
    }
    return [expr { [llength $tables] >= 2 }]
}

compile_plain -Oz -ffunction-sections -Wl,--gc-sections {*}[target_link_flags] -o plain-image
link_sample image.d
set size [flash_bytes image]
set plain [flash_bytes plain-image]
check_result "an image's saving is what size shows" [report image.d] 0 \
    "^Image image\n[expr { $plain - $size }] bytes of flash saved: $plain with plain GCC, $size with peepx"
check_result "it is listed by file and function, with a row for shared code" [report image.d] 0 \
    {by file\n.*\d  sample\.c\n.*\(shared code\).*by function\n.*start_radio +sample\.c\n.*Largest functions}
check "the rows of its tables add up" { [totals_add_up [lindex [report image.d --top 2] 1]] }
check "its rows have no paths" { ![regexp {\n +-?\d[^\n]*/} [lindex [report image.d --top 1000] 1]] }
if { ![target_is_hosted] } {
    check_result "it says what took each member of a library" [report image.d --top 1000] 0 \
        {Library members\n.*libc\.a\(\S*exit\S*\.o\) +exit +\S*crt0}
}

link_sample again.d
check_result "two equal builds do not differ" [report again.d --compare image.d] 0 {^Image image\n\+0 bytes(?!.*by file)}
write_file "more<b>.c" "__attribute__ ((used, retain)) const char ballast\[1000\] = { 1 };\n"
link_sample more.d "more<b>.c" -Wl,-u,ballast
check_result "a comparison names what has grown" [report more.d --compare image.d] 0 \
    {by file\n[^\n]*\n +1000 +0 +1000  more<b>\.c\n.*by function\n[^\n]*\n +1000 +0 +1000  ballast }
check "the rows of a comparison add up" { [totals_add_up [lindex [report more.d --compare image.d --top 1] 1]] }
foreach flags { {} { --compare image.d } } {
    check_result "an image's names stay text in the page$flags" [report more.d --html {*}$flags] 0 {^(?!.*<b>).*more&lt;b&gt;}
}
check_result "units are compared where there is no image" [report size/deep --compare size/deep] 0 {\+0 bytes in the units}
check_result "a comparison without sizes is refused" [report speed --compare image.d] 1 {error: there are no sizes}

link_sample more.d -o second
check_result "--image picks among images" [report more.d --image sec*] 0 {^Image second(?!.*Image image)}
check_result "a comparison says which images are new" [report more.d --compare image.d] 0 {Image second is only in the new}

link_sample lto.d -flto
set first [list [report lto.d] [glob lto.d/*]]
link_sample lto.d -flto
check "with -flto the names are the same in each build" {
    [list [report lto.d] [glob lto.d/*]] eq $first && [string match {*(-flto)*} $first]
}

write_file tiny.ld "MEMORY { ROM : ORIGIN = 0x1000, LENGTH = 100\n SPARE : ORIGIN = 0x1064, LENGTH = 64K\n\
                    RAM : ORIGIN = 0x100000, LENGTH = 1M }\n\
                    SECTIONS { .text : { *(.text* .*rodata*) } > ROM\n .data : { *(.*data* .got*) } > RAM AT > ROM\n\
                    .bss : { *(.*bss*) } > RAM\n /DISCARD/ : { *(.eh_frame .note*) } }\n"
lassign [compile_plain -Oz --specs=$peepx_specs -nostdlib -static -T tiny.ld -Wl,-emain,--build-id=none,--defsym=memcpy=main -lgcc \
             @report=full.d @report-measure=0 -o full] status printed
regexp {overflowed by (\d+) bytes} $printed all excess
check_result "a region that overflows shows by how much" [report full.d] 0 \
    "The link failed.* 100  ROM +overflows by $excess bytes +overflows by.*\n +0 +0 +0 +65536  SPARE"

set text [read_file [lindex [glob image.d/image-*.json] 0]]
foreach { name damaged pattern } [list \
    truncated [string range $text 0 400] {a.json:\d+:\d+: error: this report is damaged or cut short} \
    altered [regsub {"bytes": } $text {&1}] {a.json: error: .*do not add up} \
    incomplete [regsub {"parts"} $text {"other"}] {a.json: error: this is not a peepx report} \
] {
    write_file $name/a.json $damaged
    check_result "an image's report is refused if it is $name" [report $name] 1 $pattern
}
