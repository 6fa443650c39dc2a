#include "matchers/decision-tree.h"

namespace peepx
{

static void
write_line (std::string &out, unsigned indent, const std::string &text)
{
  out.append (indent, ' ').append (text).push_back ('\n');
}

// Only the last choice of a node is shared: joining an earlier one would let a
// rule overtake those in between.
void
decision_tree::add (const std::vector<match_test> &tests,
                    const std::string &action)
{
  std::size_t at = 0;
  for (const match_test &test : tests)
    {
      node &here = m_nodes[at];
      if (here.empty () || here.back ().subject != test.subject)
        here.push_back ({ test.subject, {} });
      const auto [place, is_new]
          = here.back ().cases.try_emplace (test.value, m_nodes.size ());
      at = place->second;
      if (is_new)
        m_nodes.emplace_back ();
    }
  m_nodes[at].push_back ({ action, {} });
}

// Writes tests that have no alternative as one condition.
void
decision_tree::write_chain (const choice &first, unsigned indent,
                            std::string &out) const
{
  std::string condition = "if (";
  const node *rest = nullptr;
  for (const choice *c = &first;; c = &rest->front ())
    {
      condition += c->subject;
      if (c->cases.empty ())
        {
          write_line (out, indent, condition + ")");
          return write_line (out, indent + 2, "return true;");
        }
      const auto &[value, next] = *c->cases.begin ();
      if (!value.empty ())
        condition += " == " + value;
      rest = &m_nodes[next];
      if (rest->size () > 1 || rest->front ().cases.size () > 1)
        break;
      condition += "\n" + std::string (indent + 4, ' ') + "&& ";
    }
  write_line (out, indent, condition + ")");
  write_line (out, indent + 2, "{");
  write (*rest, indent + 4, out);
  write_line (out, indent + 2, "}");
}

void
decision_tree::write_switch (const choice &c, unsigned indent,
                             std::string &out) const
{
  write_line (out, indent, "switch (" + c.subject + ")");
  write_line (out, indent + 2, "{");
  for (const auto &[value, next] : c.cases)
    {
      write_line (out, indent + 2, "case " + value + ":");
      write (m_nodes[next], indent + 4, out);
      write_line (out, indent + 4, "break;");
    }
  write_line (out, indent + 2, "default:");
  write_line (out, indent + 4, "break;");
  write_line (out, indent + 2, "}");
}

void
decision_tree::write (const node &n, unsigned indent, std::string &out) const
{
  for (const choice &c : n)
    if (c.cases.size () > 1)
      write_switch (c, indent, out);
    else
      write_chain (c, indent, out);
}

std::string
decision_tree::to_cxx (unsigned indent) const
{
  std::string out;
  write (m_nodes.front (), indent, out);
  return out;
}

} // namespace peepx
