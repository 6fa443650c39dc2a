peepx_so_SOURCES += \
  %D%/expansion.cc %D%/expansion.h \
  %D%/pass.cc \
  %D%/pipeline.cc %D%/pipeline.h \
  %D%/placement.cc %D%/placement.h \
  %D%/round.cc %D%/round.h \
  %D%/early/folding.cc %D%/early/folding.h \
  %D%/early/functions.cc %D%/early/functions.h \
  %D%/early/inlining.cc %D%/early/inlining.h \
  %D%/early/known-values.cc %D%/early/known-values.h \
  %D%/early/link-checks.cc %D%/early/link-checks.h \
  %D%/early/needed-symbols.cc %D%/early/needed-symbols.h \
  %D%/early/uninitialized.cc %D%/early/uninitialized.h \
  %D%/legality/calls.cc %D%/legality/calls.h \
  %D%/legality/functions.cc %D%/legality/functions.h \
  %D%/legality/selections.cc %D%/legality/selections.h \
  %D%/legality/statements.cc %D%/legality/statements.h \
  %D%/legality/tail-chains.cc %D%/legality/tail-chains.h \
  %D%/list/block-order.cc %D%/list/block-order.h \
  %D%/list/listing.cc %D%/list/listing.h \
  %D%/list/operands.cc %D%/list/operands.h \
  %D%/list/operation.cc %D%/list/operation.h \
  %D%/price/planner.cc %D%/price/planner.h \
  %D%/price/price.cc %D%/price/price.h \
  %D%/rewrite/body-code.cc %D%/rewrite/body-code.h \
  %D%/rewrite/body.cc %D%/rewrite/body.h \
  %D%/rewrite/call-site.cc %D%/rewrite/call-site.h \
  %D%/rewrite/values.cc %D%/rewrite/values.h \
  %D%/rewrite/linkage.cc %D%/rewrite/linkage.h \
  %D%/rewrite/signature.cc %D%/rewrite/signature.h \
  %D%/rewrite/table-output.cc %D%/rewrite/table-output.h \
  %D%/rewrite/table.cc %D%/rewrite/table.h \
  %D%/search/columns.cc %D%/search/columns.h \
  %D%/search/measures.h \
  %D%/search/parameters.cc %D%/search/parameters.h \
  %D%/search/plan.cc %D%/search/plan.h \
  %D%/search/runs.cc %D%/search/runs.h \
  %D%/search/spelling.cc %D%/search/spelling.h \
  %D%/search/unifier.cc %D%/search/unifier.h \
  %D%/targets/addressing.cc %D%/targets/addressing.h \
  %D%/targets/costs.cc %D%/targets/costs.def %D%/targets/costs.h \
  plugin/support/new-function.cc plugin/support/new-function.h
PLUGIN_RULES += plugin/outline-gimple.rules

if BACKEND_I386
peepx_so_SOURCES += %D%/targets/i386.cc %D%/targets/i386.def
endif
if BACKEND_AARCH64
peepx_so_SOURCES += %D%/targets/aarch64.cc %D%/targets/aarch64.def
endif
if BACKEND_ARM
peepx_so_SOURCES += %D%/targets/arm.cc %D%/targets/arm.def
endif
if BACKEND_RISCV
peepx_so_SOURCES += %D%/targets/riscv.cc %D%/targets/riscv.def
endif
if BACKEND_OTHER
peepx_so_SOURCES += %D%/targets/other.cc
endif
EXTRA_DIST += testsuite/bench/calibrate-outliner
