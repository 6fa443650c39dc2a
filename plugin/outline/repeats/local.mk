libplain_a_SOURCES += \
  plugin/outline/repeats/repeats.cc plugin/outline/repeats/repeats.h \
  plugin/outline/repeats/suffix-array.cc plugin/outline/repeats/suffix-array.h
