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
    : m_text (text), m_is_verbatim (rule.is_verbatim)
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
      if (m_is_verbatim && stored.name.kind == op::mem)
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
std::vector<std::string>
memory_attributes::others_behind (const expr &mem) const
{
  std::vector<std::string> others;
  for (const std::size_t each : m_matched)
    {
      const expr &name = m_effects.places[each].name;
      const bool is_own = equal (name, mem);
      if (!is_own && !is_dropped (each, false) && !is_dropped (each, true))
        continue;
      const std::vector<std::string> all = m_text.occurrences (name);
      if (!all.empty ())
        others.insert (others.end (), all.begin () + is_own, all.end ());
    }
  return others;
}

std::string
memory_attributes::merge_into (const std::string &copy, const expr &mem) const
{
  // Alignment is a fact about the address, and stays.
  static const std::string merge
      = "[] (rtx &mem, rtx other) {\n"
        "  if (!MEM_P (mem) || !MEM_P (other))\n"
        "    return;\n"
        "  mem = copy_rtx (mem);\n"
        "  MEM_VOLATILE_P (mem) |= MEM_VOLATILE_P (other);\n"
        "  MEM_READONLY_P (mem) &= MEM_READONLY_P (other);\n"
        "  MEM_NOTRAP_P (mem) &= MEM_NOTRAP_P (other);\n"
        "  if (mem_attrs_eq_p (MEM_ATTRS (mem), MEM_ATTRS (other)))\n"
        "    return;\n"
        "  set_mem_alias_set (mem, 0);\n"
        "  set_mem_expr (mem, NULL_TREE);\n"
        "  clear_mem_offset (mem);\n"
        "}";
  std::string text;
  for (const std::string &other : others_behind (mem))
    text += "\n" + call (merge, { copy, other }) + ";";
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
      if (const std::string text = merge_into (m_text.rtx (name), name);
          !text.empty ())
        statements.push_back (text.substr (1));
  return statements;
}

} // namespace peepx
