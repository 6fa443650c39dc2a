PLUGIN_RULES += plugin/outline-machine.rules

# The data, and the stages after recording, need no GCC header.
libplain_a_SOURCES += \
  %D%/code/assembly.cc %D%/code/assembly.h \
  %D%/code/program.cc %D%/code/program.h \
  %D%/code/target.cc %D%/code/target.h \
  %D%/code/time-budget.cc %D%/code/time-budget.h \
  %D%/code/unwind.cc %D%/code/unwind.h \
  %D%/arrange/arrange.cc %D%/arrange/arrange.h \
  %D%/arrange/dependence.cc %D%/arrange/dependence.h \
  %D%/arrange/gather-frames.cc %D%/arrange/gather-frames.h \
  %D%/search/body.cc %D%/search/body.h \
  %D%/search/body-text.cc %D%/search/body-text.h \
  %D%/search/copy.cc %D%/search/copy.h \
  %D%/search/nearness.cc %D%/search/nearness.h \
  %D%/search/price.cc %D%/search/price.h \
  %D%/search/search.cc %D%/search/search.h \
  %D%/search/shape.cc %D%/search/shape.h \
  %D%/search/stream.cc %D%/search/stream.h \
  %D%/shorten/distances.cc %D%/shorten/distances.h \
  %D%/shorten/near-branches.cc %D%/shorten/near-branches.h \
  %D%/shorten/tail-calls.cc %D%/shorten/tail-calls.h \
  %D%/store/codec.h %D%/store/format.cc \
  %D%/store/stored-unit.cc %D%/store/stored-unit.h \
  %D%/write/edits.h %D%/write/host.h \
  %D%/write/layout.cc %D%/write/layout.h \
  %D%/write/savings.cc %D%/write/savings.h \
  %D%/write/stack-growth.cc %D%/write/stack-growth.h \
  %D%/write/write.cc %D%/write/write.h

peepx_so_SOURCES += \
  %D%/carrier.cc %D%/carrier.h \
  %D%/gcc-host.cc %D%/gcc-host.h \
  %D%/pass.cc \
  %D%/refusal.cc %D%/refusal.h \
  %D%/rename/rename.cc %D%/rename/rename.h \
  %D%/record/effects.cc %D%/record/effects.h \
  %D%/record/insn-text.cc %D%/record/insn-text.h \
  %D%/record/literals.cc %D%/record/literals.h \
  %D%/record/liveness.cc %D%/record/liveness.h \
  %D%/record/record.cc %D%/record/record.h \
  %D%/record/source-lines.cc %D%/record/source-lines.h \
  %D%/record/unwind-notes.cc %D%/record/unwind-notes.h \
  %D%/targets/back-end.h

if BACKEND_I386
peepx_so_SOURCES += %D%/targets/i386.cc
endif
if BACKEND_AARCH64
peepx_so_SOURCES += %D%/targets/aarch64.cc
endif
if BACKEND_ARM
peepx_so_SOURCES += %D%/targets/arm.cc
endif
if BACKEND_RISCV
peepx_so_SOURCES += %D%/targets/riscv.cc
endif
if BACKEND_OTHER
peepx_so_SOURCES += %D%/targets/other.cc
endif
