rules_common = \
  plugin/rules/evidence.cc plugin/rules/evidence.h \
  plugin/rules/facts.cc plugin/rules/facts.h \
  plugin/rules/matchers.h plugin/rules/rule.cc plugin/rules/rule.h
rules_dataflow = \
  plugin/rules/dataflow/equations.cc plugin/rules/dataflow/equations.h \
  plugin/rules/dataflow/known-bits.cc plugin/rules/dataflow/known-bits.h \
  plugin/rules/dataflow/needed-bits.cc plugin/rules/dataflow/needed-bits.h \
  plugin/rules/dataflow/segments.cc plugin/rules/dataflow/segments.h
rules_gimple = \
  plugin/rules/gimple/branches.cc plugin/rules/gimple/branches.h \
  plugin/rules/gimple/pass.cc \
  plugin/rules/gimple/ranges.cc plugin/rules/gimple/ranges.h \
  plugin/rules/gimple/readings.cc plugin/rules/gimple/readings.h \
  plugin/rules/gimple/site.cc plugin/rules/gimple/site.h \
  plugin/rules/gimple/statements.cc plugin/rules/gimple/statements.h \
  plugin/rules/gimple/values.cc plugin/rules/gimple/values.h
rules_rtl = \
  plugin/rules/rtl/forms.cc plugin/rules/rtl/forms.h \
  plugin/rules/rtl/matcher.h \
  plugin/rules/rtl/motion.cc plugin/rules/rtl/motion.h \
  plugin/rules/rtl/pass.cc \
  plugin/rules/rtl/replacement.cc plugin/rules/rtl/replacement.h \
  plugin/rules/rtl/window.cc plugin/rules/rtl/window.h

peepx_so_SOURCES += $(rules_common) $(rules_dataflow) $(rules_gimple) $(rules_rtl)
nodist_peepx_so_SOURCES += generated/gimple-matchers.cc generated/rtl-matchers.cc
PLUGIN_RULES += plugin/rules.rules plugin/gimple.rules

# `peepx-gen plugin` compiles these sources for whichever GCC it is given.
runtimedir = $(pkgdatadir)/run-time
runtime_DATA = plugin/exports.map plugin/passes.rules plugin/rules.rules
runtime_rulesdir = $(runtimedir)/rules
dist_runtime_rules_DATA = $(rules_common) plugin/rules/user-plugin.cc
runtime_dataflowdir = $(runtime_rulesdir)/dataflow
runtime_dataflow_DATA = $(rules_dataflow)
runtime_gimpledir = $(runtime_rulesdir)/gimple
runtime_gimple_DATA = $(rules_gimple)
runtime_rtldir = $(runtime_rulesdir)/rtl
runtime_rtl_DATA = $(rules_rtl)
runtime_probedir = $(runtime_rulesdir)/probe
dist_runtime_probe_DATA = plugin/rules/probe/probe.cc \
  plugin/rules/probe/questions.cc plugin/rules/probe/survey.cc
runtime_supportdir = $(runtimedir)/support
runtime_support_DATA = $(support_sources) plugin/support/report.h

# Before it is installed, it finds them through this link.
BUILT_SOURCES += run-time
CLEANFILES += run-time
run-time:
	$(AM_V_GEN)$(LN_S) $(srcdir)/plugin $@
