#pragma once

#include <set>
#include <string>

#include "explain/explanation.h"
#include "report/document/document.h"

namespace unwedge::report {

/// The columns of a picture of a finding: one for each component that acts or is changed.
class Lanes {
 public:
  explicit Lanes(const Explanation& finding);

  static Trace::Name of_step(const StepRef& step);
  Trace::Name of_variable(const QualifiedName& name) const;

 private:
  std::string actor_of(const QualifiedName& name) const;

  std::set<std::string> actors_;
  std::set<QualifiedName> reconcilers_;
};

}  // namespace unwedge::report
