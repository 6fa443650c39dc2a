PLUGIN_RULES += plugin/outline-machine.rules

peepx_so_SOURCES += \
  plugin/outline/machine/arrange.cc plugin/outline/machine/arrange.h \
  plugin/outline/machine/assembly.cc plugin/outline/machine/assembly.h \
  plugin/outline/machine/body-text.cc plugin/outline/machine/body-text.h \
  plugin/outline/machine/code.cc plugin/outline/machine/code.h \
  plugin/outline/machine/copy.cc plugin/outline/machine/copy.h \
  plugin/outline/machine/dependence.cc plugin/outline/machine/dependence.h \
  plugin/outline/machine/effects.cc plugin/outline/machine/effects.h \
  plugin/outline/machine/frames.cc plugin/outline/machine/frames.h \
  plugin/outline/machine/gather-frames.cc plugin/outline/machine/gather-frames.h \
  plugin/outline/machine/layout.cc plugin/outline/machine/layout.h \
  plugin/outline/machine/line-table.cc plugin/outline/machine/line-table.h \
  plugin/outline/machine/literals.cc plugin/outline/machine/literals.h \
  plugin/outline/machine/liveness.cc plugin/outline/machine/liveness.h \
  plugin/outline/machine/pass.cc \
  plugin/outline/machine/record.cc plugin/outline/machine/record.h \
  plugin/outline/machine/rename.cc plugin/outline/machine/rename.h \
  plugin/outline/machine/savings.cc plugin/outline/machine/savings.h \
  plugin/outline/machine/search.cc plugin/outline/machine/search.h \
  plugin/outline/machine/shape.cc plugin/outline/machine/shape.h \
  plugin/outline/machine/stack-usage.cc plugin/outline/machine/stack-usage.h \
  plugin/outline/machine/stream.cc plugin/outline/machine/stream.h \
  plugin/outline/machine/target.h \
  plugin/outline/machine/write.cc plugin/outline/machine/write.h

if BACKEND_I386
peepx_so_SOURCES += plugin/outline/machine/i386.cc
endif
if BACKEND_AARCH64
peepx_so_SOURCES += plugin/outline/machine/aarch64.cc
endif
if BACKEND_ARM
peepx_so_SOURCES += plugin/outline/machine/arm.cc
endif
if BACKEND_RISCV
peepx_so_SOURCES += plugin/outline/machine/riscv.cc
endif
if BACKEND_OTHER
peepx_so_SOURCES += plugin/outline/machine/other.cc
endif
