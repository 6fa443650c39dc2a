peepx_gen_SOURCES += gen/commands/mine.cc \
  gen/mine/compiler.cc gen/mine/compiler.h \
  gen/mine/draft.cc gen/mine/draft.h \
  gen/mine/formulas.cc gen/mine/formulas.h \
  gen/mine/mine.cc gen/mine/mine.h \
  gen/mine/rule_text.cc gen/mine/rule_text.h \
  gen/mine/search.cc gen/mine/search.h \
  gen/mine/survey.cc gen/mine/survey.h \
  gen/mine/term.cc gen/mine/term.h \
  gen/mine/trial.cc gen/mine/trial.h

EXTRA_DIST += plugin/i386.rules
