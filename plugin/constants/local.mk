PLUGIN_RULES += plugin/constants.rules

libplain_a_SOURCES += \
  plugin/constants/branches/order.cc plugin/constants/branches/order.h \
  plugin/constants/targets/reach.h

peepx_so_SOURCES += \
  plugin/constants/debug-values.h \
  plugin/constants/pass.cc \
  plugin/constants/branches/blocks.cc plugin/constants/branches/blocks.h \
  plugin/constants/branches/branches.h \
  plugin/constants/branches/lift.cc \
  plugin/constants/branches/place.cc \
  plugin/constants/branches/relay.cc \
  plugin/constants/branches/table-text.cc plugin/constants/branches/table-text.h \
  plugin/constants/branches/tables.cc \
  plugin/constants/targets/target.h \
  plugin/constants/values/anchors.cc \
  plugin/constants/values/edit.cc plugin/constants/values/edit.h \
  plugin/constants/values/flow.cc plugin/constants/values/flow.h \
  plugin/constants/values/helpers.cc \
  plugin/constants/values/reuse.cc \
  plugin/constants/values/state.cc plugin/constants/values/state.h \
  plugin/constants/values/values.h

if BACKEND_I386
peepx_so_SOURCES += plugin/constants/targets/i386.cc
endif
if BACKEND_AARCH64
peepx_so_SOURCES += plugin/constants/targets/aarch64.cc
endif
if BACKEND_ARM
peepx_so_SOURCES += plugin/constants/targets/arm.cc
endif
if BACKEND_RISCV
peepx_so_SOURCES += plugin/constants/targets/riscv.cc
endif
if BACKEND_OTHER
peepx_so_SOURCES += plugin/constants/targets/other.cc
endif
