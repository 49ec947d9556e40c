#pragma once

#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "commands/lint/annotations.h"
#include "system/system.h"

namespace unwedge::lint {

/// The settings worth trying on a spec: each value of a bool or an enum, and for any other option, the values
/// at and beside the spec's literals. Options are learnt from systems, since one may bring in another.
class OptionSpace {
 public:
  void learn(const System& system, AnnotationsOf& annotations);
  /// Forgets a value that its option does not take.
  void drop(const Setting& setting) { values_[setting.name].erase(setting.value); }

  /// The defaults, then each value by itself, then combinations: all if they are few, or else a fixed sample.
  std::optional<std::vector<Setting>> next();
  bool has_tried_each_value() const { return singles_given_ == singles_.size(); }

 private:
  std::map<std::string, std::set<std::string>> values_;
  std::vector<std::vector<Setting>> singles_{1};
  std::size_t singles_given_ = 0;
  std::size_t combinations_given_ = 0;
  std::mt19937 random_;
};

}  // namespace unwedge::lint
