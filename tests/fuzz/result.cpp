#include "base/digest.h"
#include "fuzz/harness.h"
#include "language/lexer.h"
#include "report/replays.h"
#include "report/simulation/shards.h"
#include "report/simulation/simulation.h"

namespace unwedge::fuzz {
namespace {

/// A shard's data is a string with a digest, which no mutation would survive. So the seeds have <<<DATA>>> in
/// its place, and this makes the two fields from it.
std::string sealed(std::string_view text) {
  std::string whole;
  while (true) {
    const std::size_t open = text.find("<<<");
    const std::size_t close = open == std::string_view::npos ? open : text.find(">>>", open);
    if (close == std::string_view::npos) return whole.append(text);
    const std::string_view data = text.substr(open + 3, close - open - 3);
    whole.append(text.substr(0, open)) += '"';
    for (const char byte : data) {
      if (byte == '"' || byte == '\\') whole += '\\';
      whole += byte;
    }
    whole += R"(","digest":")" + digest_of(data) + '"';
    text.remove_prefix(close + 3);
  }
}

void merge(const std::string& text) {
  const auto merged = report::merge_shards({{"shard.json", sealed(text)}}, "fuzz");
  const auto* simulated = std::get_if<SimulationReport>(&merged);
  if (simulated == nullptr) return;
  for (const Diagnostic& error : simulated->errors) report::render(error);
  for (const SimulatedScenario& study : simulated->studies) {
    worst_of(study);
    for (const ExampleRun& example : study.examples) {
      if (example.error) report::render(*example.error);
    }
  }
  for (const char* format : {"text", "json", "markdown", "html"}) report::render(*simulated, format);
}

void replay(const std::string& text) {
  ReplayReport replayed{"fuzz.uw"};
  for (SavedTrace& trace : read_saved_traces("result.json", text)) {
    require(trace.loop_length <= trace.steps.size(), "a loop is a part of its trace");
    require(trace.property || trace.failing_step, "a finding has a property or a failing step");
    replayed.replays.push_back({.saved = trace, .options = trace.options});
  }
  for (const char* format : {"text", "json"}) report::render(replayed, format);
}

}  // namespace

void result(const std::string& bytes) {
  const std::string text = to_utf8(bytes);
  if (!accepts(merge, text)) replay(text);
}

}  // namespace unwedge::fuzz
