peepx_so_SOURCES += \
  %D%/addressing.cc %D%/addressing.h \
  %D%/body-code.cc %D%/body-code.h \
  %D%/body.cc %D%/body.h \
  %D%/call-site.cc %D%/call-site.h \
  %D%/costs.cc %D%/costs.def %D%/costs.h \
  %D%/emitter.cc %D%/emitter.h \
  %D%/expansion.cc %D%/expansion.h \
  %D%/foresight.cc %D%/foresight.h \
  %D%/layout.cc %D%/layout.h \
  %D%/link-checks.cc %D%/link-checks.h \
  %D%/linkage.cc %D%/linkage.h \
  %D%/listing.cc %D%/listing.h \
  %D%/needed-symbols.cc %D%/needed-symbols.h \
  %D%/operands.cc %D%/operands.h \
  %D%/operation.cc %D%/operation.h \
  %D%/outline.cc %D%/outline.h \
  %D%/overlay.cc %D%/overlay.h \
  %D%/pass.cc \
  %D%/pipeline.cc %D%/pipeline.h \
  %D%/placement.cc %D%/placement.h \
  %D%/plan.cc %D%/plan.h \
  %D%/policy.h \
  %D%/price.cc \
  %D%/rules.cc %D%/rules.h \
  %D%/runs.cc %D%/runs.h \
  %D%/search.cc %D%/search.h \
  %D%/selections.cc %D%/selections.h \
  %D%/signature.cc %D%/signature.h \
  %D%/table-output.cc %D%/table-output.h \
  %D%/table.cc %D%/table.h \
  %D%/tail-chains.cc %D%/tail-chains.h \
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
