reader_sources += \
  gen/syntax/cxx_effects.cc gen/syntax/cxx_effects.h \
  gen/syntax/cxx_text.cc gen/syntax/cxx_text.h \
  gen/syntax/expression_parser.cc gen/syntax/expression_parser.h \
  gen/syntax/input_error.h \
  gen/syntax/lexer.cc gen/syntax/lexer.h \
  gen/syntax/limits.h \
  gen/syntax/parser.cc gen/syntax/parser.h \
  gen/syntax/tree.h \
  gen/check/build.cc gen/check/build.h \
  gen/check/calls.cc \
  gen/check/check.cc gen/check/check.h \
  gen/check/choice_path.cc gen/check/choice_path.h \
  gen/check/condition_list.h \
  gen/check/derive.cc gen/check/derive.h \
  gen/check/effects.cc gen/check/effects.h \
  gen/check/expand.cc gen/check/expand.h \
  gen/check/expr.cc gen/check/expr.h \
  gen/check/facts.cc gen/check/facts.h \
  gen/check/instance.cc gen/check/instance.h \
  gen/check/iterators.cc gen/check/iterators.h \
  gen/check/operations.cc \
  gen/check/operators.cc gen/check/operators.h \
  gen/check/questions.cc \
  gen/check/rules.h \
  gen/check/scope.cc gen/check/scope.h \
  gen/check/shape.cc gen/check/shape.h \
  gen/check/slips.cc gen/check/slips.h \
  gen/check/stack.cc gen/check/stack.h \
  gen/check/target_conditions.cc gen/check/target_conditions.h \
  gen/check/targets.cc \
  gen/check/typer.cc gen/check/typer.h \
  gen/check/views.cc gen/check/views.h
