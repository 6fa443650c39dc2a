// Runs a back end's C++ on a scene.  Where the code branches on an unknown, the
// results of both ways are merged into a formula if they are numbers and
// nothing else happens; otherwise the run forks.

#pragma once

#include "audit/symbolic/scene.h"

#include <variant>

namespace peepx::audit
{

// Anything at all.
struct unknown
{
};

struct storage;

struct pointer
{
  std::shared_ptr<storage> to;
  std::int64_t index = 0;
};

using value = std::variant<unknown, integer, choice *, rtx *, pointer>;

// A variable or an array.
struct storage
{
  std::vector<value> cells;
  c_type type;
  std::size_t birth = 0;
};

enum class purpose
{
  condition,   // A function that is not understood may give any result.
  preparation, // Such a function might emit code, so there is no proof.
  fact         // Like a condition, but functions are run at every depth.
};

// The value of REGNO for the register of that NUMBER.
integer register_number (const term &number);

class interpreter
{
public:
  interpreter (scene &where, purpose why) : s (where), m_purpose (why) {}

  scene &s;

  void declare (const std::string &name, value first, c_type type = {});
  pointer make_array (std::size_t size, c_type type = {});

  value evaluate (const cxx_node &e);
  value evaluate_merged (const cxx_node &e);
  value call (const std::string &name, std::vector<value> arguments);

  // Assumes that E holds.
  void require (const cxx_node &e);

  // What the statements return, if they do.
  std::optional<value> run (const cxx_node &statements);

  // Runs WORK with no variable in sight but those that it declares.
  value in_new_frame (const std::string &name, origin from,
                      const std::function<value ()> &work);

  integer as_integer (const value &v);
  term as_truth (const value &v);
  std::optional<std::int64_t> as_known (const value &v);
  bool decide (const term &test);

  value &cell (const pointer &p);
  void store (const pointer &p, value v);
  void emit (rtx *pattern);

  // An unknown result, for which WHAT or else the running function is blamed.
  value guess (const std::string &what = "");

private:
  enum class flow
  {
    onward,
    broke,
    continued,
    returned
  };

  // The ways through a piece of code whose results are being merged.
  struct merging
  {
    std::vector<bool> ways;
    std::size_t at = 0;
    std::vector<std::pair<term, bool>> decided;
    std::size_t first_birth = 0; // Older variables may not change.
  };

  class scope;

  // expressions.cc
  value named (const std::string &name);
  value option (const std::string &name);
  const pointer *find_variable (const std::string &name) const;
  std::optional<pointer> place_of (const cxx_node &e);
  value element (const cxx_node &e);
  value look_up (const cxx_node &table, const integer &index);
  value assign (const cxx_node &target, const value &v);
  value prefix (const cxx_node &e);
  value stepped (const cxx_node &e);
  value logical (const cxx_node &e);
  value infix (const std::string &symbol, const value &a, const value &b);
  term is_equal (const value &a, const value &b);
  value typed (value v, const c_type &type);

  // statements.cc
  flow execute (const cxx_node &statement);
  flow execute_from (const cxx_node &block, std::size_t first);
  flow repeat (const cxx_node &loop);
  flow select (const cxx_node &statement);
  term selects (const value &subject, const cxx_node &block, std::size_t &at);
  void define (const cxx_node &variable);

  // calls.cc
  value merged (const std::function<value ()> &work);
  std::optional<value> try_merge (const std::function<value ()> &work);
  value call (const cxx_node &e);
  bool is_left_out (const std::string &name,
                    const std::vector<value> &arguments);
  bool is_harmless (const std::string &name);
  value enter (const std::string &name, const library::function &called,
               const std::vector<value> &arguments);
  value unknown_call (const std::string &name,
                      const std::vector<value> &arguments);

  const purpose m_purpose;
  std::vector<std::pair<std::string, pointer>> m_variables;
  std::size_t m_frame = 0, m_births = 0, m_steps = 0;
  std::vector<std::pair<std::string, origin>> m_calls;
  std::vector<merging> m_merges;
  value m_returned;
};

// Forgets the variables that are declared while it lives.
class interpreter::scope
{
public:
  explicit scope (interpreter &owner)
      : m_owner (owner), m_variables (owner.m_variables.size ()),
        m_frame (owner.m_frame), m_calls (owner.m_calls.size ())
  {
  }
  scope (const scope &) = delete;
  scope &operator= (const scope &) = delete;

  ~scope ()
  {
    m_owner.m_variables.resize (m_variables);
    m_owner.m_frame = m_frame;
    m_owner.m_calls.resize (m_calls);
  }

private:
  interpreter &m_owner;
  const std::size_t m_variables, m_frame, m_calls;
};

// Thrown by gcc_unreachable: the compiler stops, and emits nothing wrong.
struct compiler_stops
{
};

// Whether NAME is built in, and has no effect.
bool is_pure_primitive (const std::string &name);

// Nothing if NAME is none of the functions that are built in.
std::optional<value> call_primitive (interpreter &runner,
                                     const std::string &name,
                                     const std::vector<value> &arguments);

} // namespace peepx::audit
