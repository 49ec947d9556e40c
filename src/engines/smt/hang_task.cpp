// A goal or a `recurring` property holds if no candidate can be reached. Each one that can is either cleared,
// along with all that are like it, or leads to a hang: an end that the interpreter lists, or a trap, which is
// a set of conditions that no step can break and that rules the property out.

#include <algorithm>

#include "base/phrases.h"
#include "engines/smt/certificate.h"
#include "engines/smt/task.h"
#include "engines/tuning.h"
#include "system/replay.h"

namespace unwedge::smt {
namespace {

class HangTask : public Task {
 public:
  HangTask(ProofContext& shared, PropertyResult& outcome, PropertyId id, Property::Kind kind)
      : Task(shared, outcome), system_(shared.system), id_(id), property_(system_.properties[id]) {
    property_.kind = kind;
  }

  std::unique_ptr<Task> sequel() override {
    // A deadlock is the worse finding, and there may be one too.
    if (is_goal() && outcome_.finding && outcome_.finding->verdict == Verdict::Livelock)
      return std::make_unique<HangTask>(shared_, outcome_, id_, Property::Kind::Recurring);
    return is_proved_ && system_.weak_fairness ? fairness_task(shared_, outcome_, id_) : nullptr;
  }

  void certify(Certificate& certificate) const override {
    if (is_proved_)
      certificate.add(property_.name + " holds in every end", *question_, *proof_, &*candidates_);
  }

 private:
  bool is_goal() const { return property_.kind == Property::Kind::Goal; }
  bool is_met(const State& state) const { return is_true(system_.expressions, property_.condition, state); }

  Question pose() override {
    Encoding& encoding = shared_.encoding;
    candidates_.emplace(encoding, shared_.facts, shared_.effort, EndCandidates::Of::BadEnds, &property_)
        .find_measures();
    Question question{encoding, shared_.facts, encoding.initial_values(), encoding.enabled};
    // A bad end has a state that misses the goal, and one that is quiet, but they may differ.
    if (is_goal() && !has_timeouts(system_)) question.target.push_back(!encoding.holds(property_.condition));
    return question;
  }

  void update(Formulas& target) override {
    require_quiet(target);
    for (; conditions_known_ < candidates_->conditions().size(); ++conditions_known_)
      target.push_back(candidates_->conditions()[conditions_known_]);
  }

  Verdict judge(const std::vector<State>& end) const {
    const auto met = [&](const State& state) { return is_met(state); };
    if (std::ranges::none_of(end, met)) return Verdict::Deadlock;
    return is_goal() && !std::ranges::all_of(end, met) ? Verdict::Livelock : Verdict::Ok;
  }

  std::optional<EndFinder::End> end_from(const State& state) const {
    try {
      return EndFinder(system_, shared_.effort).end_from(state, true);
    } catch (const EndFinder::TooLarge&) {
      return std::nullopt;
    }
  }

  std::optional<std::vector<ExprId>> trap_around(const State& state) {
    Encoding& encoding = shared_.encoding;
    Question question{encoding,
                      shared_.facts,
                      {},
                      encoding.enabled && !encoding.is_fault,
                      {encoding.holds(property_.condition)}};
    for (const Value value : state) question.starts.add({value});
    std::optional<Answer> answer = Induction(question, shared_.effort).search(SIZE_MAX);
    if (answer->path) return std::nullopt;
    return std::move(answer->lemmas);
  }

  void report_end(Path path, EndFinder::End end) {
    const Verdict verdict = judge(end.members);
    path.steps.insert(path.steps.end(), end.way_in.begin(), end.way_in.end());
    std::ranges::sort(end.members);
    EndFinder nearby(system_, shared_.effort);
    std::map<State, std::size_t> end_sizes;
    shared_.shorten_while(path, [&](const State& state) {
      if (std::ranges::binary_search(end.members, state)) return true;
      if (verdict == Verdict::Deadlock && is_met(state)) return false;
      try {
        const EndFinder::End other = nearby.end_from(state, true);
        if (!other.way_in.empty() || judge(other.members) != verdict) return false;
        end_sizes.emplace(state, other.members.size());
        return true;
      } catch (const EndFinder::TooLarge&) {
        return false;
      }
    });
    const State entry = replay(system_, path).back();
    const std::size_t size = end_sizes.try_emplace(entry, end.members.size()).first->second;
    const std::string method = "by a trace into an end of " + counted(size, "state");
    refute({.verdict = verdict, .property = id_, .path = std::move(path), .end_size = size}, method);
  }

  void report_trap(Path path, const std::vector<ExprId>& trap) {
    Encoding& encoding = shared_.encoding;
    const ExprId inside = encoding.expressions.all(trap);
    shared_.shorten_while(path,
                          [&](const State& state) { return is_true(encoding.expressions, inside, state); });
    // The shorter path may miss what made the end too large.
    if (std::optional<EndFinder::End> end = end_from(replay(system_, path).back()))
      return report_end(std::move(path), std::move(*end));
    const std::string method = "by a trace into conditions that no step can break, and that rule it out";
    list_lemmas(encoding, trap);
    refute(
        {.verdict = Verdict::Deadlock, .property = id_, .path = std::move(path), .end_size = kUnknownEndSize},
        method);
  }

  void examine(Path path) override {
    if (!is_real(path)) return;
    const State candidate = replay(system_, path).back();
    if (candidates_->clear(candidate)) return;

    State far = candidate;
    std::optional<EndFinder::End> end = end_from(far);
    if (!end) {
      std::mt19937_64 random(0);
      for (std::size_t taken = 0; taken < 8 * system_.steps.size(); ++taken) {
        shared_.effort.spend(1);
        if (const auto step = take_random_step(system_, far, is_prompt, random)) path.steps.push_back(*step);
      }
      end = end_from(far);
    }
    if (end && judge(end->members) != Verdict::Ok) return report_end(std::move(path), std::move(*end));
    if (const auto trap = end ? std::nullopt : trap_around(far)) return report_trap(std::move(path), *trap);
    if (is_goal() && candidates_->clear_good_trap(end ? end->entry : far) && candidates_->clear(candidate))
      return;
    if (shared_.quiet_states() != nullptr &&
        shared_.judge_timeouts({candidate}, true) == ProofContext::Timing::Refuted)
      return;

    // There can be no proof now, but there may still be a hang elsewhere.
    question_->target.push_back(!shared_.encoding.is(candidate));
    if (++set_aside_ == tuning::kMostStatesSetAside) conclude();
  }

  void conclude() override {
    if (set_aside_ > 0) {
      return decide(ProofOutcome::Status::Open,
                    "a reachable state was shown neither to hang nor to have a way out");
    }
    if (outcome_.finding) return decide(ProofOutcome::Status::Open, "");
    is_proved_ = true;
    list_lemmas(shared_.encoding, *proof_);
    if (system_.weak_fairness) return decide(ProofOutcome::Status::Open, "it holds in every end");
    decide(ProofOutcome::Status::Proved,
           by_induction() + " and " + counted(candidates_->narrowings().size(), "fact") + " about ends");
  }

  void note_progress(std::size_t cleared) override {
    if (set_aside_ > 0) return;
    Task::note_progress(cleared);
    if (cleared > 0) outcome_.proof.method = "no hang within " + counted(outcome_.proof.depth, "step");
  }

  const System& system_;
  PropertyId id_;
  Property property_;
  std::optional<EndCandidates> candidates_;
  std::size_t conditions_known_ = 0;
  int set_aside_ = 0;
  bool is_proved_ = false;
};

}  // namespace

std::unique_ptr<Task> hang_task(ProofContext& shared, PropertyResult& outcome, PropertyId property) {
  return std::make_unique<HangTask>(shared, outcome, property, shared.system.properties[property].kind);
}

}  // namespace unwedge::smt
