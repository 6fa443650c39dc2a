include plugin/loops/schedule/local.mk
include plugin/loops/generate/local.mk

peepx_so_SOURCES += plugin/loops/policy.h
