#include "engines/smt/task.h"

#include "base/phrases.h"
#include "engines/tuning.h"
#include "system/describe.h"
#include "system/replay.h"

namespace unwedge::smt {

std::optional<Answer> Task::search(bool by_sweeps) {
  update(question_->target);
  if (!by_sweeps) {
    if (!induction_) induction_.emplace(*question_, shared_.effort);
    return induction_->search(shared_.depth);
  }
  if (!sweeps_) sweeps_.emplace(*question_, shared_.effort);
  std::optional<Path> path = sweeps_->search(shared_.depth);
  if (!path) return std::nullopt;
  return Answer{std::move(path)};
}

void Task::advance(std::uint64_t turn) {
  Effort& effort = shared_.effort;
  const auto cleared = [&] {
    return std::max(induction_ ? induction_->cleared() : 0, sweeps_ ? sweeps_->cleared() : 0);
  };
  const auto note = [&] {
    if (!is_done_ && !outcome_.finding) note_progress(cleared());
  };
  // Returns whether the method has gone as deep as it may.
  const auto take_turn = [&](bool by_sweeps) {
    try {
      for (const std::uint64_t until = effort.spent() + turn; !is_done_ && effort.spent() < until;) {
        effort.allow(until - effort.spent());
        std::optional<Answer> answer = search(by_sweeps);
        if (!answer) return true;
        effort.allow(std::max(turn, tuning::kLeastEffortToExamine));
        if (answer->path) {
          examine(std::move(*answer->path));
        } else {
          proof_ = std::move(answer->lemmas);
          conclude();
        }
      }
    } catch (const OutOfEffort&) {
      return false;
    } catch (const LimitReached&) {
      note();
      throw;
    }
    return false;
  };
  note();
  effort.allow(tuning::kEffortToPose);
  if (!question_) question_.emplace(pose());
  const bool is_induction_over = take_turn(false);
  const bool is_search_over = take_turn(true);
  note();
  if (is_induction_over && is_search_over) is_done_ = true;
  if (!is_done_) return;
  induction_.reset();
  sweeps_.reset();
}

void Task::note_progress(std::size_t cleared) {
  ProofOutcome& proof = outcome_.proof;
  proof.depth = cleared > 0 ? cleared - 1 : 0;
  proof.method =
      cleared > 0 ? "no counterexample within " + counted(proof.depth, "step") : "nothing is known yet";
}

bool Task::is_real(const Path& path, bool must_end_quiet) {
  const ProofContext::Timing timing = shared_.judge_timeouts(path, must_end_quiet);
  if (timing == ProofContext::Timing::Unknown) {
    decide(ProofOutcome::Status::Open,
           "it depends on a timeout, in a state that is too busy to tell if it fires");
  }
  return timing == ProofContext::Timing::Real;
}

void Task::decide(ProofOutcome::Status status, std::string method) {
  is_done_ = true;
  if (outcome_.finding) return;
  outcome_.proof.status = status;
  outcome_.proof.method = std::move(method);
  if (status != ProofOutcome::Status::Open) outcome_.proof.depth = 0;
}

void Task::refute(Finding finding, std::string method) {
  confirm(shared_.system, finding);
  outcome_.finding.reset();
  decide(ProofOutcome::Status::Refuted, std::move(method));
  outcome_.finding = std::move(finding);
}

void Task::require_quiet(Formulas& target) {
  for (; quiet_known_ < shared_.facts.quiet.size(); ++quiet_known_)
    target.push_back(shared_.facts.quiet[quiet_known_]);
}

std::string Task::by_induction() const {
  return "by induction, with " + counted(shared_.facts.lemmas.size() + proof_->size(), "lemma");
}

void Task::list_lemmas(const Encoding& encoding, const std::vector<ExprId>& lemmas) {
  for (const ExprId lemma : lemmas)
    outcome_.proof.lemmas.push_back(describe_condition(encoding.system, encoding.expressions, lemma));
}

}  // namespace unwedge::smt
