#pragma once

#include <string>
#include <vector>

namespace unwedge {

/// Every .uw file under the folder, hidden ones apart, sorted. Throws InputError if there is none.
std::vector<std::string> spec_files_in(const std::string& folder);

}  // namespace unwedge
