PLUGIN_RULES += plugin/scalarize.rules
peepx_so_SOURCES += plugin/scalarize/pass.cc plugin/scalarize/policy.h
peepx_so_SOURCES += \
  plugin/scalarize/model/definitions.cc plugin/scalarize/model/definitions.h \
  plugin/scalarize/model/layout.cc plugin/scalarize/model/layout.h \
  plugin/scalarize/model/operation.cc plugin/scalarize/model/operation.h
peepx_so_SOURCES += \
  plugin/scalarize/emit/lane-builder.cc plugin/scalarize/emit/lane-builder.h \
  plugin/scalarize/emit/narrow.cc \
  plugin/scalarize/emit/regroup.cc plugin/scalarize/emit/regroup.h \
  plugin/scalarize/emit/selects.cc \
  plugin/scalarize/emit/values.cc plugin/scalarize/emit/values.h
peepx_so_SOURCES += \
  plugin/scalarize/operations/cross-lane.cc plugin/scalarize/operations/cross-lane.h \
  plugin/scalarize/operations/elementwise.cc plugin/scalarize/operations/elementwise.h \
  plugin/scalarize/operations/gather-scatter.cc plugin/scalarize/operations/gather-scatter.h \
  plugin/scalarize/operations/lane-operations.cc plugin/scalarize/operations/lane-operations.h \
  plugin/scalarize/operations/lanewise.cc plugin/scalarize/operations/lanewise.h \
  plugin/scalarize/operations/memory.cc plugin/scalarize/operations/memory.h \
  plugin/scalarize/operations/packed.cc plugin/scalarize/operations/packed.h \
  plugin/scalarize/operations/packed-shuffle.cc plugin/scalarize/operations/packed-shuffle.h \
  plugin/scalarize/operations/variable-shuffle.cc plugin/scalarize/operations/variable-shuffle.h
peepx_so_SOURCES += \
  plugin/scalarize/plan/classify.cc plugin/scalarize/plan/classify.h \
  plugin/scalarize/plan/cost.cc plugin/scalarize/plan/cost.h \
  plugin/scalarize/plan/min-cut.cc plugin/scalarize/plan/min-cut.h \
  plugin/scalarize/plan/plan.cc plugin/scalarize/plan/plan.h
peepx_so_SOURCES += \
  plugin/scalarize/prepare/inlining.cc plugin/scalarize/prepare/inlining.h \
  plugin/scalarize/prepare/subscripts.cc plugin/scalarize/prepare/subscripts.h
peepx_so_SOURCES += \
  plugin/scalarize/rewrite/lower.cc plugin/scalarize/rewrite/lower.h \
  plugin/scalarize/rewrite/order.cc plugin/scalarize/rewrite/order.h \
  plugin/scalarize/rewrite/rewrite.cc plugin/scalarize/rewrite/rewrite.h
peepx_so_SOURCES += \
  plugin/scalarize/finish/branch-free.cc plugin/scalarize/finish/branch-free.h \
  plugin/scalarize/finish/masking.cc plugin/scalarize/finish/masking.h \
  plugin/scalarize/finish/saturate.cc plugin/scalarize/finish/saturate.h \
  plugin/scalarize/finish/source-branches.cc plugin/scalarize/finish/source-branches.h \
  plugin/scalarize/finish/trial-expansion.cc plugin/scalarize/finish/trial-expansion.h
