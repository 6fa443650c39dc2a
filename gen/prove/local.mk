peepx_gen_SOURCES += \
  gen/prove/binding.cc gen/prove/binding.h \
  gen/prove/claim.h gen/prove/gimple.cc \
  gen/prove/evaluator.cc gen/prove/evaluator.h \
  gen/prove/flags.cc gen/prove/flags.h \
  gen/prove/interactions.cc gen/prove/interactions.h \
  gen/prove/laws.cc gen/prove/laws.h \
  gen/prove/operators.cc gen/prove/operators.h \
  gen/prove/prove.cc gen/prove/prove.h \
  gen/prove/shortcuts.cc gen/prove/shortcuts.h \
  gen/prove/solver.cc gen/prove/solver.h \
  gen/prove/term.cc gen/prove/term.h \
  gen/prove/verdict.cc gen/prove/verdict.h \
  gen/prove/rtl/addresses.cc gen/prove/rtl/claim.cc \
  gen/prove/rtl/executor.cc gen/prove/rtl/executor.h \
  gen/prove/rtl/fact_case.cc gen/prove/rtl/fact_case.h \
  gen/prove/rtl/inputs.cc gen/prove/rtl/inputs.h \
  gen/prove/rtl/layout.cc gen/prove/rtl/layout.h \
  gen/prove/rtl/memory.cc gen/prove/rtl/memory.h \
  gen/prove/rtl/placement.cc gen/prove/rtl/placement.h \
  gen/prove/rtl/registers.cc gen/prove/rtl/registers.h \
  gen/prove/rtl/uninterpreted.cc gen/prove/rtl/views.cc \
  gen/prove/rtl/window.cc gen/prove/rtl/window.h

# The helpers of testsuite/prove.
check_PROGRAMS += compare-folding folding-oracle.so mutate-rules

compare_folding_SOURCES = testsuite/prove/compare-folding.cc
compare_folding_CPPFLAGS = $(peepx_gen_CPPFLAGS)
compare_folding_LDADD = gen/prove/peepx_gen-operators.$(OBJEXT) \
  gen/prove/peepx_gen-term.$(OBJEXT) -lz3

folding_oracle_so_SOURCES = testsuite/prove/folding-oracle.cc
folding_oracle_so_CPPFLAGS = $(peepx_so_CPPFLAGS)
folding_oracle_so_CXXFLAGS = $(PLUGIN_CXXFLAGS)
folding_oracle_so_LDFLAGS = -shared
$(folding_oracle_so_OBJECTS): pch/gcc.h.gch

mutate_rules_SOURCES = testsuite/prove/mutate-rules.cc
mutate_rules_CPPFLAGS = $(peepx_gen_CPPFLAGS)
mutate_rules_LDADD = $(filter-out gen/peepx_gen-main.%,$(peepx_gen_OBJECTS)) $(peepx_gen_LDADD)
EXTRA_mutate_rules_DEPENDENCIES = peepx-gen$(EXEEXT)
