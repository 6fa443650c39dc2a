/* The standard library and GCC's headers, in an order that works.  GCC's
   system.h poisons names that the standard headers and isl's use, so those come
   first. The build precompiles this file.  */

#ifndef PEEPX_SUPPORT_GCC_H
#define PEEPX_SUPPORT_GCC_H

#include <algorithm>
#include <array>
#include <bitset>
#include <cassert>
#include <charconv>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <deque>
#include <functional>
#include <iterator>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <queue>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <variant>
#include <vector>

#include <isl/ctx.h>

/* Some of GCC's headers insist on these.  */
#define INCLUDE_MEMORY
#define INCLUDE_VECTOR

#include <gcc-plugin.h>
#include <backend.h>
#include <target.h>
#include <rtl.h>
#include <tree.h>
#include <gimple.h>
#include <predict.h>
#include <cfghooks.h>
#include <df.h>
#include <memmodel.h>
#include <tm_p.h>
#include <tree-pass.h>
#include <pass_manager.h>
#include <context.h>
#include <ssa.h>
#include <stringpool.h>
#include <attribs.h>
#include <insn-config.h>
#include <regs.h>
#include <emit-rtl.h>
#include <recog.h>
#include <expmed.h>
#include <cgraph.h>
#include <diagnostic-core.h>
#include <dumpfile.h>
#include <timevar.h>
#include <tree-pretty-print.h>
#include <gimple-pretty-print.h>
#include <alias.h>
#include <fold-const.h>
#include <stor-layout.h>
#include <calls.h>
#include <varasm.h>
#include <flags.h>
#include <explow.h>
#include <expr.h>
#include <except.h>
#include <output.h>
#include <function-abi.h>
#include <rtl-iter.h>
#include <rtlanal.h>
#include <print-rtl.h>
#include <cfgrtl.h>
#include <cfganal.h>
#include <cfgcleanup.h>
#include <cfgloop.h>
#include <cfgloopmanip.h>
#include <internal-fn.h>
#include <builtins.h>
#include <gimple-iterator.h>
#include <gimple-fold.h>
#include <gimple-walk.h>
#include <gimplify.h>
#include <gimplify-me.h>
#include <tree-eh.h>
#include <tree-cfg.h>
#include <tree-cfgcleanup.h>
#include <tree-dfa.h>
#include <tree-inline.h>
#include <tree-into-ssa.h>
#include <tree-ssa.h>
#include <tree-ssa-loop.h>
#include <tree-ssa-loop-manip.h>
#include <tree-ssa-loop-niter.h>
#include <tree-chrec.h>
#include <tree-scalar-evolution.h>
#include <tree-hash-traits.h>
#include <tree-vector-builder.h>
#include <vec-perm-indices.h>
#include <value-query.h>
#include <langhooks.h>
#include <toplev.h>
#include <opts.h>

#include "support/compat.h"

#endif
