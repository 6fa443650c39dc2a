rules_run_time = \
  plugin/rules/gimple-pass.cc \
  plugin/rules/gimple-site.cc plugin/rules/gimple-site.h \
  plugin/rules/known-bits.cc plugin/rules/known-bits.h \
  plugin/rules/matchers.h \
  plugin/rules/motion.cc plugin/rules/motion.h \
  plugin/rules/needed-bits.cc plugin/rules/needed-bits.h \
  plugin/rules/replacement.cc plugin/rules/replacement.h \
  plugin/rules/rtl-matcher.h \
  plugin/rules/rtl-pass.cc \
  plugin/rules/rule.cc plugin/rules/rule.h \
  plugin/rules/segments.cc plugin/rules/segments.h \
  plugin/rules/window.cc plugin/rules/window.h

peepx_so_SOURCES += $(rules_run_time)
nodist_peepx_so_SOURCES += generated/gimple-matchers.cc generated/rtl-matchers.cc
PLUGIN_RULES += plugin/rules.rules plugin/gimple.rules

# `peepx-gen plugin` compiles these sources for whichever GCC it is given.
runtimedir = $(pkgdatadir)/run-time
runtime_DATA = plugin/exports.map plugin/passes.rules plugin/rules.rules
runtime_rulesdir = $(runtimedir)/rules
dist_runtime_rules_DATA = $(rules_run_time) plugin/rules/user-plugin.cc
runtime_supportdir = $(runtimedir)/support
runtime_support_DATA = $(support_sources) plugin/support/report.h

# Before it is installed, it finds them through this link.
BUILT_SOURCES += run-time
CLEANFILES += run-time
run-time:
	$(AM_V_GEN)$(LN_S) $(srcdir)/plugin $@
