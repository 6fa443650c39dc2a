peepx_so_SOURCES += \
  plugin/outline/sharing/eligibility.cc plugin/outline/sharing/eligibility.h \
  plugin/outline/sharing/held-output.cc plugin/outline/sharing/held-output.h \
  plugin/outline/sharing/names.cc plugin/outline/sharing/names.h \
  plugin/outline/sharing/policy.h \
  plugin/outline/sharing/range-checks.cc plugin/outline/sharing/range-checks.h \
  plugin/outline/sharing/sections.cc plugin/outline/sharing/sections.h \
  plugin/outline/sharing/stack-usage.cc plugin/outline/sharing/stack-usage.h \
  plugin/outline/sharing/survival.cc plugin/outline/sharing/survival.h \
  plugin/outline/sharing/time-shares.cc plugin/outline/sharing/time-shares.h
