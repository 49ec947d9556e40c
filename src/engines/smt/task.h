#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engines/smt/bounded_search.h"
#include "engines/smt/encoding.h"
#include "engines/smt/induction.h"
#include "engines/smt/proof.h"
#include "engines/smt/proof_context.h"
#include "engines/smt/prover.h"
#include "engines/smt/question.h"
#include "engines/smt/terms.h"
#include "system/finding.h"

namespace unwedge::smt {

class Certificate;

/// One thing to decide, put as a question of reachability. Induction and the search by sweeps take turns at
/// it, and each path that they find either decides it or makes the target smaller.
class Task {
 public:
  Task(ProofContext& shared, PropertyResult& outcome) : shared_(shared), outcome_(outcome) {}
  virtual ~Task() = default;

  /// Gives each method that much effort. Throws LimitReached.
  void advance(std::uint64_t turn);
  bool is_done() const { return is_done_; }
  /// What is left to decide about the property, now that this is done.
  virtual std::unique_ptr<Task> sequel() { return nullptr; }
  /// Adds the proof, if there is one.
  virtual void certify(Certificate& certificate) const = 0;

 protected:
  virtual Question pose() = 0;
  /// Called before each search, to add to the target what has been learnt.
  virtual void update(Formulas& /*target*/) {}
  /// A path to the target. It must end the task, or have the target or the facts rule the path out.
  virtual void examine(Path path) = 0;
  /// The target cannot be reached.
  virtual void conclude() = 0;
  /// What is known if no path to the target has fewer than that many steps.
  virtual void note_progress(std::size_t cleared);

  /// Whether the path can really happen. If not, it has been dealt with.
  bool is_real(const Path& path, bool must_end_quiet = false);
  void decide(ProofOutcome::Status status, std::string method);
  void refute(Finding finding, std::string method);
  /// Adds to the target the facts about quiet states that it does not have yet.
  void require_quiet(Formulas& target);
  std::string by_induction() const;
  void list_lemmas(const Encoding& encoding, const std::vector<ExprId>& lemmas);

  ProofContext& shared_;
  PropertyResult& outcome_;
  std::optional<Question> question_;
  std::optional<std::vector<ExprId>> proof_;

 private:
  std::optional<Answer> search(bool by_sweeps);

  std::optional<Induction> induction_;
  std::optional<BoundedSearch> sweeps_;
  std::size_t quiet_known_ = 0;
  bool is_done_ = false;
};

/// That no timeout can fail, or that no other step and no property can.
std::unique_ptr<Task> validity_task(ProofContext& shared, PropertyResult& outcome, bool of_timeouts);
/// An invariant, or a `reachable` property.
std::unique_ptr<Task> state_task(ProofContext& shared, PropertyResult& outcome, PropertyId property);
/// That a goal or a `recurring` property holds in every end.
std::unique_ptr<Task> hang_task(ProofContext& shared, PropertyResult& outcome, PropertyId property);
/// That no fair loop misses it.
std::unique_ptr<Task> fairness_task(ProofContext& shared, PropertyResult& outcome, PropertyId property);

}  // namespace unwedge::smt
