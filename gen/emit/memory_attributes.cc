#include "emit/memory_attributes.h"

#include "emit/spelling.h"

namespace peepx
{

using namespace spelling;

namespace
{

bool
accesses (const sequence_effects &side, std::size_t place, bool writes)
{
  return std::any_of (side.accesses.begin (), side.accesses.end (),
                      [&] (const access &each) {
                        return each.place == place && each.writes () == writes;
                      });
}

// "MACRO (A) == MACRO (B)".
std::string
agree (const std::string &macro, const std::string &a, const std::string &b)
{
  return call (macro, { a }) + " == " + call (macro, { b });
}

} // namespace

memory_attributes::memory_attributes (const instance &rule,
                                      const rtl_text &text)
    : m_rule (rule), m_text (text)
{
  // Statements that do more than FAIL may put anything in an operand.
  if (rule.unmodelled)
    return;
  m_effects = effects_of (rule);
  for (std::size_t i = 0; i < m_effects.places.size (); ++i)
    if (const place &each = m_effects.places[i];
        each.may_be_memory && each.is_matched)
      m_matched.push_back (i);
}

// Whether the match reads PLACE, or with WRITES writes it, and the replacement
// does not.
bool
memory_attributes::is_dropped (std::size_t place, bool writes) const
{
  return accesses (m_effects.match, place, writes)
         && !accesses (m_effects.emit, place, writes);
}

std::vector<std::string>
memory_attributes::conditions () const
{
  std::vector<std::string> tests;
  bool still_stores = false;
  for (std::size_t i = 0; i < m_effects.places.size (); ++i)
    still_stores |= m_effects.places[i].may_be_memory
                    && accesses (m_effects.emit, i, true);

  for (const std::size_t each : m_matched)
    {
      const place &stored = m_effects.places[each];
      const std::vector<std::string> all = m_text.occurrences (stored.name);
      // One address that is spelt out twice is one place to the prover.
      if (m_rule.is_verbatim && stored.name.kind == op::mem)
        for (std::size_t n = 1; n < all.size (); ++n)
          tests.push_back (agree ("MEM_ADDR_SPACE", all[0], all[n]));

      // To store what was just loaded changes no byte, but may change the type
      // of the memory.  That store is what keeps a later load of the new type
      // below an earlier store of the old one.
      if (!is_dropped (each, true))
        continue;
      for (const std::size_t other : m_matched)
        {
          const place &loaded = m_effects.places[other];
          if (!accesses (m_effects.match, other, false)
              || (other != each && still_stores))
            continue;
          for (const std::string &load : m_text.occurrences (loaded.name))
            if (load != all.back ())
              tests.push_back (
                  stored.may_be_register || loaded.may_be_register
                      ? joined ({ "!" + call ("MEM_P", { load }),
                                  "!" + call ("MEM_P", { all.back () }),
                                  agree ("MEM_ALIAS_SET", load, all.back ()) },
                                "||")
                      : agree ("MEM_ALIAS_SET", load, all.back ()));
        }
    }
  return tests;
}

// The accesses, besides its first, that MEM stands for in the replacement: its
// own, and those that are dropped, which may be at the same address.
std::vector<memory_attributes::other_access>
memory_attributes::others_behind (const expr &mem) const
{
  std::vector<other_access> others;
  for (const std::size_t each : m_matched)
    {
      const place &other = m_effects.places[each];
      const bool is_own = equal (other.name, mem);
      if (!is_own && !is_dropped (each, false) && !is_dropped (each, true))
        continue;
      const std::vector<std::string> all = m_text.occurrences (other.name);
      for (std::size_t n = is_own; n < all.size (); ++n)
        others.push_back ({ all[n], &other });
    }
  return others;
}

bool
memory_attributes::may_be_volatile (const expr &mem) const
{
  const auto forbids = [&] (const expr &test) {
    return test.kind == op::logical_not && test.args[0].kind == op::is_volatile
           && equal (test.args[0].args[0], mem);
  };
  return std::none_of (m_rule.conditions.begin (), m_rule.conditions.end (),
                       forbids)
         && std::none_of (
             m_rule.derived.begin (), m_rule.derived.end (),
             [&] (const side_condition &c) { return forbids (c.test); });
}

// Alignment is a fact about the address, and stays.
std::string
memory_attributes::merge (const std::string &copy,
                          const other_access &other) const
{
  const auto combine = [&] (const std::string &flag, const char *symbol) {
    return "\n" + call (flag, { copy }) + symbol + call (flag, { other.rtx })
           + ";";
  };
  return (may_be_volatile (other.where->name)
              ? combine ("MEM_VOLATILE_P", " |= ")
              : "")
         + combine ("MEM_READONLY_P", " &= ") + combine ("MEM_NOTRAP_P", " &= ")
         + "\nif ("
         + call ("!mem_attrs_eq_p", { call ("MEM_ATTRS", { copy }),
                                      call ("MEM_ATTRS", { other.rtx }) })
         + ")\n{\n" + call ("set_mem_alias_set", { copy, "0" }) + ";\n"
         + call ("set_mem_expr", { copy, "NULL_TREE" }) + ";\n"
         + call ("clear_mem_offset", { copy }) + ";\n}";
}

std::string
memory_attributes::merge_into (const std::string &copy, const expr &mem) const
{
  const bool is_mem
      = mem.kind == op::mem
        || m_rule.operands[mem.operand.value_or (0)].kind == operand_kind::mem;
  std::string text;
  for (const other_access &other : others_behind (mem))
    if (is_mem && !other.where->may_be_register)
      text += merge (copy, other);
    else
      text += "\nif (" + call ("MEM_P", { copy }) + " && "
              + call ("MEM_P", { other.rtx }) + ")\n{" + merge (copy, other)
              + "\n}";
  return text;
}

std::vector<std::string>
memory_attributes::merge_into_operands () const
{
  std::vector<std::string> statements;
  for (const std::size_t each : m_matched)
    if (const expr &name = m_effects.places[each].name;
        name.kind == op::operand
        && (accesses (m_effects.emit, each, false)
            || accesses (m_effects.emit, each, true)))
      {
        const std::string own = m_text.rtx (name),
                          text = merge_into (own, name);
        if (!text.empty ())
          statements.push_back (
              "/* Keep only what is true of each access that it replaces.  */\n"
              + own + " = " + call ("copy_rtx", { own }) + ";" + text);
      }
  return statements;
}

} // namespace peepx
