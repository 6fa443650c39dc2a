# What the patterns say.

check_result "a trusted rule is written and marked" \
    [gen_text md t.rules [rule_with "unspec.SI(x, UNSPEC_A)" {trusted "A does nothing"}]] 0 \
    {on trust: A does nothing\..*r \(trusted\).*\(unspec:SI\s+\[\(match_dup 0\)\]\s+UNSPEC_A\)}

check_result "the condition of a choice between numbers has no mode" \
    [gen_text md t.rules [rule_with "flags == 0 ? 1 : 2" "verbatim trusted"]] 0 {\(if_then_else:SI\s+\(eq \(reg}
check_result "an operand of any shape is set only as a register or memory" \
    [gen_text md t.rules [string map { reg any } [rule_with "x * 1"]]] 0 {REG_P \(operands.0.\) \|\| MEM_P}
check_result "a rule about bits names the functions that it needs" \
    [gen_text md t.rules "[rule_with {x * 1}] if dead(x) || only_low(x, 8)"] 0 \
    {md/recog-helpers.cc.*peep2_only_low_p \(1, operands.0., 8\)}
set stored_back "target arm\nrule r\n with t: reg SI, m: mem SI\n match t = m; m = t\n emit t = m\n"
check_result "a store that may change the type of memory is not dropped" \
    [gen_text md t.rules $stored_back] 0 {MEM_ALIAS_SET \(operands.1.\) == MEM_ALIAS_SET \(operands.2.\)}
check_result "a verbatim operand is what its proof took it for" \
    [gen_text md t.rules [string map { "reg SI" {reg SI "nonimmediate_operand"} } [rule_with "x * 1" verbatim]]] \
    0 {"REG_P \(operands.0.\)"}
set pair "target arm\nrule r verbatim\n with a b x y: reg SI\n match a = x; b = y\n emit a.DI = x.DI
  if regno(b) == regno(a) + 1 && regno(y) == regno(x) + 1 && !overlap(a, y)\n"
check_result "neighbours are the words of a pair only in one order and one kind of register" \
    [gen_text md t.rules $pair] 0 {!BYTES_BIG_ENDIAN\s+&& hard_regno_nregs \(REGNO \(operands.0.\), DImode\)}

set pairs "target riscv\nrule r for (N, M) in (QI, SI) (HI, SI) (QI, DI) (HI, DI) (SI, DI)
  with x: reg N, y: reg M\n match y = zero_extend.M(x)\n if dead(y) && regno(x) u< bits(N) + 1\n emit nothing\n"
check_result "iterators stand for no combination that was not proved" [gen_text md t.rules $pairs] 0 \
    {t_value\s+..QI "9". .HI "17".*extend:SI \(match_operand:T_QIHI .*< <t_value>.*extend:DI \(match_operand:T_QIHISI }
set narrow "target riscv\nrule r\n with x y: reg SI\n match y = x * 1\n emit y = x\n"
check_result "the bits above a narrow result must go unread where operations fill a word" \
    [gen_text md t.rules $narrow] 0 {!peep2_read_wider_p \(1, operands.1.\)}
check "but not elsewhere" { ![contains [gen_text md t.rules [string map { riscv i386 } $narrow]] read_wider] }
set frame "target arm\nrule r\n with x: reg SI\n match x = x\n emit nothing\n"
check_result "an insn that describes the frame is not deleted" [gen_text md t.rules $frame] 0 {!RTX_FRAME_RELATED_P}
check_result "a pattern asks for its new insns" [gen_text md t.rules [rule_with "x * 1"]] 0 {if \(!t_pattern_p.*FAIL;}
check "--unchecked leaves that out" { ![contains [gen md t.rules --unchecked] pattern_p] }
set cramped {if `f(1'000,"a  b")&&g() /* why */`
  prepare `if(g()){FAIL;}`}
check_result "the author's C++ is laid out, and its strings are not" \
    [gen_text md t.rules "[rule_with {x * 1} trusted] $cramped\n"] 0 \
    {f \(1'000, \\"a  b\\"\)\n   && g \(\)\n      /\* why\.  \*/".*\n  if \(g \(\)\)\n    \{\n      FAIL;\n    \}}
set masked "target riscv\nrule r early\n with x y z t: reg DI\n match t = ~y; z = x & t\n emit t = x | y; z = t ^ y\n"
check_result "an early match is merged in GCC's order" [gen_text md t.rules $masked] 0 \
    {recog-helpers.*\(and:DI \(not:DI.*before_first_split_p}
check_result "a back end that is not there" [gen md t.rules --back-end=none.md] 1 {none.md: error: }
check_result "a rule that is not there" [gen test t.rules --rule=rr -o out] 1 {no rule 'rr'}
check_result "a plugin that is not there" [gen test t.rules --plugin=none.so -o out] 1 {none.so: error: }
check "and no folder is made for them" { ![file exists out] }

check_result "conditions drop no cast that they need" \
    [run_command $peepx_python $here/conditions.py $peepx_gen [exec $peepx_gcc -print-file-name=plugin]/include 1 150] \
    0 {^[1-9]\d+ held, 0 wrong}

# Text stays text, through .md and back.
lassign [gen md $here/text.rules -o i386-text.md] status
set written [read_file i386-text.md]
check "a comment stays a comment" { $status == 0 && [contains $written "\n;; A comment with \"quotes\", \{braces"] }
lassign [gen import i386-text.md] status again
foreach part [regexp -all -inline -line {strcmp.*not \)|'"' != '.'|/\* "|puts .*"\)|a \\"quoted.*%s} [read_file $here/text.rules]] {
    check "$part comes back from .md" { $status == 0 && [contains $again $part] }
}

check_result "a number is taken away as GCC does it, by a sum" \
    [gen_text md less.rules "target gimple\nrule less\n  with x y: value u32\n  match (x - 1) ^ ~y\n  emit -x ^ y\n"] 0 \
    {\(plus @0 INTEGER_CST@1\).*to_wide \(@1\) == -1}
