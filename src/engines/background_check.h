#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "base/budget.h"
#include "base/progress.h"
#include "engines/engine.h"
#include "engines/outcome.h"

namespace unwedge {

/// A check on a thread of its own, in a race with the caller's. The two are compared by work counted, so the
/// winner does not depend on which thread the machine favours.
class BackgroundCheck {
 public:
  /// It must use the budget and the listener that it is given.
  using Task = std::function<Outcome(Budget&, const ProgressListener&)>;

  /// Unless `is_concurrent`, it runs only while the caller waits for it.
  BackgroundCheck(Task task, Limits limits, bool is_concurrent);
  BackgroundCheck(const BackgroundCheck&) = delete;
  BackgroundCheck& operator=(const BackgroundCheck&) = delete;
  ~BackgroundCheck();

  /// Lets it go on up to `work`, and gives its outcome if it needs no more. That may take a wait. The outcome
  /// must not outlive this. Throws LimitReached if the caller's budget runs out of time meanwhile.
  const Outcome* outcome_within(std::uint64_t work, const Budget& callers,
                                const ProgressListener& on_progress = {});
  /// Lets it go on up to `work`, without waiting.
  void allow(std::uint64_t work);
  Progress progress();
  /// Interrupts it, and gives what it has found so far.
  const Outcome& interrupt();

 private:
  struct Abandoned {};

  void run(const Task& task);
  void wait_until_allowed(const Progress& progress);

  std::atomic<bool> is_stopped_ = false;
  Budget budget_;
  bool is_concurrent_;

  std::mutex mutex_;  ///< Guards all below.
  std::condition_variable changed_;
  std::uint64_t allowed_ = 0;
  Progress progress_;
  bool is_abandoned_ = false;
  bool is_over_ = false;
  Outcome outcome_;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace unwedge
