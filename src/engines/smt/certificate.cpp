#include "engines/smt/certificate.h"

#include <fmt/core.h>

#include <set>

#include "base/diagnostic.h"
#include "engines/smt/prover.h"
#include "system/describe.h"

namespace unwedge::smt {
namespace {

/// The ids of the term's own parts.
std::set<unsigned> parts_of(const z3::expr& term) {
  std::set<unsigned> seen{term.id()};
  for (Formulas open{term}; !open.empty();) {
    const z3::expr part = open.back();
    open.pop_back();
    for (unsigned index = 0; index < part.num_args(); ++index) {
      if (seen.insert(part.arg(index).id()).second) open.push_back(part.arg(index));
    }
  }
  return seen;
}

std::string comment(std::string text) {
  std::erase(text, '\n');
  return "; " + printable(text);
}

}  // namespace

std::string certificate_header() {
  return "; Proofs by unwedge. Check them with `z3 FILE`: every answer must be unsat.\n"
         "; A step leads from the state now.* to the state next.*. An enum's members count from 0.\n"
         "(set-logic QF_BV)\n";
}

Certificate::Certificate(const Encoding& encoding, const Facts& facts, const EndCandidates* quiet_states)
    : encoding_(encoding) {
  const System& system = encoding.system;
  line("\n" + comment(system.file + (system.scenario ? ", scenario " + *system.scenario : "")));
  line("(push 1)");
  declare(encoding, 0, "");
  for (const auto& [id, move] : encoding.moves)
    line(comment(fmt::format("Step {} is {}", id.index, system.steps[id].name)));
  line(fmt::format("(define-fun fault () Bool {})", encoding.is_fault.to_string()));
  const Applied known = define_lemmas(encoding, facts.lemmas, define("range", encoding, encoding.in_range));
  refute("These hold at the start", fmt::format("(and start (not {}))", known.now));
  refute("No step breaks them", fmt::format("(and {} follows enabled (not {}))", known.now, known.next));
  line(fmt::format("(assert {})", known.now));
  if (quiet_states != nullptr) line("; A timeout fires only in an end of the system without timeouts.");
  const std::string may_be_quiet = quiet_states != nullptr ? narrow(*quiet_states) : "true";
  line(fmt::format("(define-fun may-be-quiet () Bool {})", may_be_quiet));
}

void Certificate::refute(const std::string& why, const std::string& formula) {
  line(fmt::format("{}.\n(push 1) (assert {}) (check-sat) (pop 1)", comment(why), formula));
}

void Certificate::declare(const Encoding& encoding, std::size_t first_variable, const std::string& prefix) {
  const auto constant = [&](const z3::expr& term) {
    line(fmt::format("(declare-const {} {})", term.to_string(), term.get_sort().to_string()));
  };
  for (std::size_t index = first_variable; index < encoding.now.size(); ++index) {
    constant(encoding.now[index]);
    constant(encoding.next[index]);
  }
  constant(encoding.step);
  for (const auto& [name, formula] : {std::pair{"start", encoding.is_one_of(encoding.initial_values())},
                                      {"follows", encoding.follows},
                                      {"enabled", encoding.enabled},
                                      {"timeout", encoding.is_timeout}}) {
    line(fmt::format("(define-fun {}{} () Bool\n{})", prefix, name, formula.to_string()));
  }
}

Certificate::Applied Certificate::define(const std::string& kind, const Encoding& encoding,
                                         const z3::expr& term) {
  const std::string name = fmt::format("{}.{}", kind, ++functions_);
  const std::set<unsigned> parts = parts_of(term);
  std::string parameters;
  Applied applied{name, name};
  for (std::size_t index = 0; index < encoding.now.size(); ++index) {
    const z3::expr& variable = encoding.now[index];
    if (!parts.contains(variable.id())) continue;
    parameters += fmt::format("({} {})", variable.to_string(), variable.get_sort().to_string());
    applied.now += " " + variable.to_string();
    applied.next += " " + encoding.next[index].to_string();
  }
  line(fmt::format("(define-fun {} ({}) {}\n  {})", name, parameters, term.get_sort().to_string(),
                   term.to_string()));
  return parameters.empty() ? applied : Applied{"(" + applied.now + ")", "(" + applied.next + ")"};
}

Certificate::Applied Certificate::define_lemmas(const Encoding& encoding, const std::vector<ExprId>& lemmas,
                                                Applied given) {
  for (const ExprId lemma : lemmas) {
    line(comment(describe_condition(encoding.system, encoding.expressions, lemma)));
    const Applied applied = define("lemma", encoding, encoding.holds(lemma));
    given.now += "\n  " + applied.now;
    given.next += "\n  " + applied.next;
  }
  const std::string name = fmt::format("lemmas.{}", ++functions_);
  line(fmt::format("(define-fun {}.now () Bool (and true {}))", name, given.now));
  line(fmt::format("(define-fun {}.next () Bool (and true {}))", name, given.next));
  return {name + ".now", name + ".next"};
}

std::string Certificate::suppose_about(const EndRefinement& narrowing, const Applied& term,
                                       const Applied& goal) {
  using Rule = EndRefinement::Rule;
  if (narrowing.rule == Rule::Rises || narrowing.rule == Rule::Falls) {
    const bool rises = narrowing.rule == Rule::Rises;
    refute(rises ? "It never falls" : "It never rises",
           fmt::format("(and taken (not ({} {} {})))", narrowing.term.is_bool() ? "=>" : "bvsle",
                       rises ? term.now : term.next, rises ? term.next : term.now));
    return fmt::format("(=> taken (= {} {}))", term.now, term.next);
  }
  if (narrowing.rule == Rule::GoodTrap) {
    refute("No step leaves it, and the goal holds in it",
           fmt::format("(and {} (or (and taken (not {})) (not {})))", term.now, term.next, goal.now));
  } else {
    refute(encoding_.system.steps[narrowing.step].name + " is a way out",
           fmt::format("(and {} {}{})", term.now, encoding_.chooses(narrowing.step).to_string(),
                       narrowing.only_if_quiet ? " quiet" : ""));
  }
  if (!narrowing.only_if_quiet) return fmt::format("(and (not {}) (=> taken (not {})))", term.now, term.next);
  return fmt::format("(=> quiet (and (not {}) (=> taken (or timeout (not {})))))", term.now, term.next);
}

std::string Certificate::narrow(const EndCandidates& candidates) {
  const Property* property = candidates.property();
  const Applied goal =
      property != nullptr ? define("property", encoding_, encoding_.holds(property->condition)) : Applied();
  const bool is_recurring = property != nullptr && property->kind == Property::Kind::Recurring;
  const bool is_loop = candidates.of() == EndCandidates::Of::BadLoops;
  std::vector<Applied> terms;
  std::string left;
  if (!is_loop && property != nullptr && (is_recurring || !has_timeouts(encoding_.system)))
    left = fmt::format(" (not {})", goal.now);
  for (const EndRefinement& narrowing : candidates.narrowings()) {
    const bool is_measure =
        narrowing.rule == EndRefinement::Rule::Rises || narrowing.rule == EndRefinement::Rule::Falls;
    const Applied& term =
        terms.emplace_back(define(is_measure ? "measure" : "cleared", encoding_, narrowing.term));
    if (!is_measure) left += fmt::format("\n  (not {})", term.now);
    if (is_loop) left += fmt::format("\n  (= {} {})", term.now, term.next);
  }

  line(fmt::format("; Suppose that now.* lies in such {}.", is_loop ? "a loop" : "an end"));
  line("(push 1)\n(assert follows)\n(declare-const quiet Bool)");
  line(property != nullptr ? "(assert (=> quiet may-be-quiet))" : "(assert (not quiet))");
  line("(define-fun taken () Bool (and enabled (not fault) (=> timeout quiet)))");
  if (is_recurring) line(fmt::format("(assert (and (not {}) (=> taken (not {}))))", goal.now, goal.next));
  for (std::size_t index = 0; index < terms.size(); ++index)
    line(fmt::format("(assert {})", suppose_about(candidates.narrowings()[index], terms[index], goal)));
  line("(pop 1)");
  return fmt::format("(and true true{})", left);
}

void Certificate::add(const std::string& claim, const Question& question, const std::vector<ExprId>& lemmas,
                      const EndCandidates* candidates) {
  const Encoding& encoding = question.encoding;
  line("\n" + comment(claim + ".") + "\n(push 1)");
  std::string prefix;
  std::string moves = "follows enabled (=> timeout may-be-quiet)";
  std::string target =
      conjunction(encoding.context, candidates == nullptr ? question.target : Formulas()).to_string();
  Applied given;
  if (candidates != nullptr && candidates->of() == EndCandidates::Of::BadLoops) {
    const std::string keeps_measures = narrow(*candidates);
    prefix = "loop.";
    line("; The system again, with steps that save a state and excuse actors that are disabled.");
    declare(encoding, encoding_.now.size(), prefix);
    given = define("range", encoding, encoding.in_range);
    // The first of the lasso's own variables says that the loop has begun.
    moves = fmt::format("loop.follows loop.enabled (=> loop.timeout may-be-quiet) (=> {} {})",
                        encoding.now[encoding_.now.size()].to_string(), keeps_measures);
    target = conjunction(encoding.context, question.target).to_string();
  } else if (candidates != nullptr) {
    target = "may-be-quiet " + narrow(*candidates);
  }
  const Applied all = define_lemmas(encoding, lemmas, given);
  refute("These hold at the start", fmt::format("(and {}start (not {}))", prefix, all.now));
  refute("No step breaks them", fmt::format("(and {} {} (not {}))", all.now, moves, all.next));
  refute("They rule the opposite out", fmt::format("(and {} {})", all.now, target));
  line("(pop 1)");
}

std::string Certificate::finish() {
  line("(pop 1)");
  return std::move(text_);
}

}  // namespace unwedge::smt
