PLUGIN_RULES += plugin/registers.rules

# The search needs no GCC header.
libplain_a_SOURCES += \
  %D%/choice/code.h \
  %D%/choice/offers.cc %D%/choice/offers.h \
  %D%/choice/prices.cc %D%/choice/prices.h \
  %D%/choice/search.cc %D%/choice/search.h \
  %D%/choice/values.cc %D%/choice/values.h \
  %D%/choice/wishes.cc %D%/choice/wishes.h

peepx_so_SOURCES += \
  %D%/pass.cc \
  %D%/frame/align.cc %D%/frame/align.h \
  %D%/frame/drop.cc %D%/frame/drop.h \
  %D%/frame/epilogue.cc %D%/frame/epilogue.h \
  %D%/frame/library-saves.cc %D%/frame/library-saves.h \
  %D%/frame/survey.cc %D%/frame/survey.h \
  %D%/order/sink.cc %D%/order/sink.h \
  %D%/rtl/describe.cc %D%/rtl/describe.h \
  %D%/rtl/measure.cc %D%/rtl/measure.h \
  %D%/rtl/pairs.cc %D%/rtl/pairs.h \
  %D%/rtl/places.cc %D%/rtl/places.h \
  %D%/rtl/read.cc %D%/rtl/read.h \
  %D%/rtl/reassign.cc %D%/rtl/reassign.h \
  %D%/rtl/saves.cc %D%/rtl/saves.h \
  %D%/rtl/write.cc %D%/rtl/write.h \
  %D%/targets/common.cc %D%/targets/target.h

if BACKEND_I386
peepx_so_SOURCES += %D%/targets/i386.cc
endif
if BACKEND_AARCH64
peepx_so_SOURCES += %D%/targets/aarch64.cc
endif
if BACKEND_ARM
peepx_so_SOURCES += %D%/targets/arm.cc
endif
if BACKEND_RISCV
peepx_so_SOURCES += %D%/targets/riscv.cc
endif
if BACKEND_OTHER
peepx_so_SOURCES += %D%/targets/other.cc
endif
