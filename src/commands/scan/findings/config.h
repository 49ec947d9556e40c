#pragma once

#include <string>
#include <vector>

#include "base/source.h"

namespace unwedge::kubernetes {

struct Acceptance {
  std::string id;  ///< A * in it stands for any text.
  std::string reason;
  Location location;

  bool covers(const std::string& finding) const;
};

struct ScanConfig {
  std::vector<Acceptance> accepted;
  std::vector<std::string> profiles;  ///< Paths.
};

/// Throws InputError.
ScanConfig load_config(const std::string& path);

}  // namespace unwedge::kubernetes
