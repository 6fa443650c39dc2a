// What `peepx-gen evidence' asks of the plugin that it builds: to let only some
// rules fire, and to write down what each did in the unit.  Each line of that
// file has these fields, with tabs between them:
//
//     the rule's number, a count, the first such place, why it did not fire
//
// The last is empty for the times that it did.  A place counts once for a rule,
// with the reason of the instance that came nearest, and not at all if some
// rule fires there.

#pragma once

#include "rules/rule.h"

namespace peepx::rules
{

// Takes `evidence.file=PATH', `evidence.rules=NUMBER,...' and `evidence.facts',
// which has the facts that are false printed.  False for any other.
bool read_evidence_option (const plugin_argument &);

bool is_selected (const rule_info &);

// These do nothing unless a file was named.
void record_firing (const rule_info &, const rule_place &);
void record_miss (const rule_info &, const rule_place &, unsigned rank,
                  std::string_view reason);
// At the end of a pass, after which a place may be another's.
void finish_places ();
void write_evidence ();

} // namespace peepx::rules
