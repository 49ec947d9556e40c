#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "commands/check/result.h"

namespace unwedge::report {

/// The columns of a picture of a finding: one for each component that acts or is changed, numbered in the
/// order in which they are asked for.
class Lanes {
 public:
  explicit Lanes(const Explanation& finding);

  std::size_t of_step(const StepRef& step) { return number(step.component); }
  std::size_t of_variable(const std::string& name) { return number(owner(name)); }
  const std::vector<std::string>& titles() const { return titles_; }

  /// A step's or a variable's name without that of the lane it is shown in.
  std::string name_within(std::size_t lane, const std::string& name) const;

 private:
  std::string owner(const std::string& variable) const;
  std::size_t number(const std::string& component);

  std::set<std::string> actors_;
  std::map<std::string, std::size_t> numbers_;
  std::vector<std::string> titles_;
};

}  // namespace unwedge::report
