peepx_so_SOURCES += plugin/scalarize/policy.h
