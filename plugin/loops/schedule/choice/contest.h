/* The choice among the candidates for some statements, and their own loops.

   The candidate that gains most over all typical sizes wins.  If another is far
   better at some shapes, the code gets both:

     if (rows <= 3)
       the loops, interchanged
     else
       register tiles  */

#pragma once

#include "loops/schedule/choice/yardstick.h"

namespace peepx::loops
{

/* "predicted to run at 0.9 times the speed", for a remark.  */
std::string predicted_speed (double gain);

class contest
{
public:
  /* SOURCE has the coordinates of the source, and runs at WHERE.  If it IS_MAIN
     it takes most of the time, so the run-time check will send the sizes at
     which it loses to the source.  */
  contest (const dependence_graph &source, const ast_context &where,
           bool is_main)
      : m_source (source), m_where (where), m_is_main (is_main)
  {
  }

  /* NAME is that of its tactic.  */
  void enter (const char *name, candidate next);

  bool is_empty () const { return m_entries.empty (); }
  /* The most that any candidate so far gains at both of the likeliest sizes.  A
     gain that fades once the data outgrows the cache can be bettered.  */
  double usual_gain () const;
  /* Why there is no winner, as a clause.  There must be a candidate.  */
  std::string shortfall () const;

  /* Nothing if the loops of the source are as good.  */
  std::optional<candidate> winner ();

private:
  struct entry
  {
    const char *name;
    candidate body;
    price cost;
    /* Over the source, by seed.  */
    std::vector<double> gains = {};
    double score = 0;
  };

  std::optional<double> score_of (const std::vector<double> &gains) const;
  const entry *best () const;
  void add_second_version (candidate &first, const entry &main) const;
  void dump (const entry &chosen) const;

  const dependence_graph &m_source;
  const ast_context &m_where;
  const bool m_is_main;
  /* By seed.  Found when the first candidate is entered.  */
  std::vector<double> m_source_cycles;
  std::vector<entry> m_entries;
};

} // namespace peepx::loops
