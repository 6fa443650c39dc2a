peepx_so_SOURCES += plugin/outline/gimple/policy.h
