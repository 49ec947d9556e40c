#pragma once

#include "kube/findings/naming.h"
#include "kube/relations/cluster.h"
#include "report/scan/scan_report.h"

namespace unwedge::kube {

/// The workarounds that the checker has tried and found to work, as commands for these objects. Those that
/// nobody should be told to run, such as a reboot, are left out. `paths` are the scan's.
std::vector<report::ManualFix> commands_for(const std::vector<report::Workaround>& workarounds,
                                            const Naming& naming, const Cluster& cluster,
                                            const Object& subject, const std::vector<std::string>& paths);

}  // namespace unwedge::kube
