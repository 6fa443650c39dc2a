// Audits many peepholes of one back end, on all processors.

#pragma once

#include "audit/audit.h"
#include "import/description.h"

namespace peepx::audit
{

// Calls TAKE with the index and the verdict of each of PEEPHOLES, in order.
void audit_all (const std::vector<const md_node *> &peepholes,
                const back_end_description &files,
                const std::function<void (std::size_t, const verdict &)> &take);

} // namespace peepx::audit
