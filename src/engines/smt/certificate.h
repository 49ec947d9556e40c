#pragma once

// A proof as SMT-LIB. Each lemma is defined once, as a function of the variables that it reads, and every
// query applies that definition. So a lemma that is changed must still pass all that rests on it.

#include <string>
#include <vector>

#include "engines/smt/encoding.h"
#include "engines/smt/end_candidates.h"
#include "engines/smt/question.h"
#include "system/expression.h"

namespace unwedge::smt {

class Certificate {
 public:
  /// Begins with the system, its lemmas, and what is known of its quiet states, if it has timeouts.
  Certificate(const Encoding& encoding, const Facts& facts, const EndCandidates* quiet_states);

  /// That the lemmas are inductive and rule the question's target out. `candidates` is what the question
  /// rests on.
  void add(const std::string& claim, const Question& question, const std::vector<ExprId>& lemmas,
           const EndCandidates* candidates = nullptr);
  std::string finish();

 private:
  /// A function, applied to each of the two states.
  struct Applied {
    std::string now;
    std::string next;
  };

  void line(const std::string& text) { text_ += text + "\n"; }
  void refute(const std::string& why, const std::string& formula);
  void declare(const Encoding& encoding, std::size_t first_variable, const std::string& prefix);
  Applied define(const std::string& kind, const Encoding& encoding, const z3::expr& term);
  Applied define_lemmas(const Encoding& encoding, const std::vector<ExprId>& lemmas, Applied given);
  /// Checks each rule in turn, and returns what they leave of the candidates.
  std::string narrow(const EndCandidates& candidates);
  std::string suppose_about(const EndRefinement& narrowing, const Applied& term, const Applied& goal);

  const Encoding& encoding_;
  std::string text_;
  std::size_t functions_ = 0;
};

}  // namespace unwedge::smt
