peepx_so_SOURCES += \
  plugin/settings/inlining.cc plugin/settings/inlining.h \
  plugin/settings/literals.cc plugin/settings/literals.h \
  plugin/settings/override.cc plugin/settings/override.h \
  plugin/settings/pass.cc \
  plugin/settings/plan.h \
  plugin/settings/proofs.cc plugin/settings/proofs.h \
  plugin/settings/search.cc plugin/settings/search.h \
  plugin/settings/table.cc plugin/settings/table.h
libplain_a_SOURCES += plugin/settings/outcome.cc plugin/settings/outcome.h
PLUGIN_RULES += plugin/settings.rules
