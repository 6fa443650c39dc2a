PLUGIN_RULES += plugin/scalarize.rules
peepx_so_SOURCES += \
  plugin/scalarize/branch-free.cc plugin/scalarize/branch-free.h \
  plugin/scalarize/builder.cc plugin/scalarize/builder.h \
  plugin/scalarize/choices.cc \
  plugin/scalarize/cost.cc plugin/scalarize/cost.h \
  plugin/scalarize/cross-lane.cc plugin/scalarize/cross-lane.h \
  plugin/scalarize/definitions.cc plugin/scalarize/definitions.h \
  plugin/scalarize/elementwise.cc plugin/scalarize/elementwise.h \
  plugin/scalarize/indexing.cc plugin/scalarize/indexing.h \
  plugin/scalarize/inlining.cc plugin/scalarize/inlining.h \
  plugin/scalarize/lane-operations.cc plugin/scalarize/lane-operations.h \
  plugin/scalarize/lanewise.cc plugin/scalarize/lanewise.h \
  plugin/scalarize/layout.cc plugin/scalarize/layout.h \
  plugin/scalarize/lookup.cc plugin/scalarize/lookup.h \
  plugin/scalarize/lower.cc plugin/scalarize/lower.h \
  plugin/scalarize/memory.cc plugin/scalarize/memory.h \
  plugin/scalarize/min-cut.cc plugin/scalarize/min-cut.h \
  plugin/scalarize/narrow.cc \
  plugin/scalarize/operation.cc plugin/scalarize/operation.h \
  plugin/scalarize/order.cc plugin/scalarize/order.h \
  plugin/scalarize/packed.cc plugin/scalarize/packed.h \
  plugin/scalarize/pass.cc \
  plugin/scalarize/plan.cc plugin/scalarize/plan.h \
  plugin/scalarize/policy.h \
  plugin/scalarize/regroup.cc plugin/scalarize/regroup.h \
  plugin/scalarize/rewrite.cc plugin/scalarize/rewrite.h \
  plugin/scalarize/saturate.cc plugin/scalarize/saturate.h \
  plugin/scalarize/scattered.cc plugin/scalarize/scattered.h \
  plugin/scalarize/source-branches.cc plugin/scalarize/source-branches.h \
  plugin/scalarize/values.cc plugin/scalarize/values.h
