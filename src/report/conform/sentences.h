#pragma once

// What the formats of a Conformance share, as plain text.

#include "report/conform/conformance.h"

namespace unwedge::report {

/// "drain.uw, scenario drain, against audit.log: conforms"
std::string title_of(const Conformance& told);
/// The answer, a paragraph at a time.
std::vector<std::string> summary_of(const Conformance& told);
/// "admin: patch nodes worker-1"
std::string happening(const LogEvent& event);
/// "node.cordoned, by drain.cordon"
std::string meaning(const LogEvent& event);

}  // namespace unwedge::report
