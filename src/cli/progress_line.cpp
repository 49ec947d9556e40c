#include "cli/progress_line.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "report/phrases.h"

namespace unwedge::cli {
namespace {

constexpr const char* kWipeLine = "\r\x1b[K";

}  // namespace

ProgressLine::~ProgressLine() {
  if (shown_) std::fputs(kWipeLine, stderr);
}

ProgressListener ProgressLine::listener() {
  if (isatty(STDERR_FILENO) == 0) return {};
  return [this](const Progress& progress) { show(progress); };
}

void ProgressLine::show(const Progress& progress) {
  const Clock::time_point now = Clock::now();
  if (now < next_update_) return;
  next_update_ = now + std::chrono::milliseconds(200);
  shown_ = true;
  const std::string states = report::counted(progress.states, "state");
  const std::string covered = progress.diagram_nodes > 0
                                  ? fmt::format("{} covered, {} in decision diagrams", states,
                                                report::counted(progress.diagram_nodes, "node"))
                                  : fmt::format("{} found, {} to check, depth {}", states,
                                                report::counted(progress.waiting, "state"), progress.depth);
  const std::string line =
      fmt::format("{}{:.0f}s: {}", kWipeLine, std::chrono::duration<double>(now - started_).count(), covered);
  std::fputs(line.c_str(), stderr);
}

}  // namespace unwedge::cli
