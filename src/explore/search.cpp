#include "explore/search.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <numeric>
#include <shared_mutex>

#include "explore/workers.h"

namespace unwedge {
namespace {

/// Enough that a thread seldom waits for an earlier batch to be added.
constexpr std::size_t kJobsPerWorker = 4;

/// One batch of the queue, from the time a thread takes it until its successors are stored.
struct Job {
  enum class Stage { Free, Expanding, Ready };

  Stage stage = Stage::Free;
  StateId first;
  std::size_t size = 0;

  std::optional<std::size_t> alarm_lane;
  Successors successors;
  std::vector<std::uint32_t> absent;  ///< Indexes of successors, by parent and then by step.
  std::array<std::uint8_t, Batch::kMostLanes> can_move{};
  std::array<std::uint8_t, Batch::kMostLanes> can_rise{};
};

class Worker {
 public:
  Worker(const StateSpace& space, std::size_t jobs)
      : space_(space), batch_(space.kernel, space.quiet), jobs_(jobs), seen_(space.seen) {
    for (const Kernel::Move& move : space.kernel.moves) unfired_.push_back(&move);
  }

  Job* free_job() {
    const auto job = std::ranges::find(jobs_, Job::Stage::Free, &Job::stage);
    return job == jobs_.end() ? nullptr : &*job;
  }

  void expand(Job& job, std::optional<Kernel::Output> stop_at) {
    batch_.evaluate(space_.store, job.first, job.size);
    job.alarm_lane = stop_at ? batch_.first(*stop_at) : std::nullopt;
    for (std::size_t lane = 0; lane < job.size; ++lane) {
      job.can_move[lane] = batch_.test(space_.kernel.has_own_move, lane) ? 1 : 0;
    }
    note_coverage(job.first);
    batch_.generate(Batch::SelfLoops::Drop, job.successors);
    space_.store.find_all(job.successors.lookup);
    list_absent(job);
  }

  void report_coverage(StateSpace& space) const {
    for (const StepId step : fired_) space.fired[step] = true;
    // A batch beyond the point where the search stopped must leave no mark.
    const auto merge = [&](StateId& first, StateId mine) {
      if (mine.index < space.expanded) first = std::min(first, mine);
    };
    for (const PropertyId property : seen_.ids()) {
      merge(space.seen[property].first_true, seen_[property].first_true);
      merge(space.seen[property].first_false, seen_[property].first_false);
    }
  }

 private:
  void note_coverage(StateId first) {
    std::erase_if(unfired_, [&](const Kernel::Move* move) {
      if (!batch_.first(move->enabled)) return false;
      fired_.push_back(move->step);
      return true;
    });
    for (const PropertyId property : seen_.ids()) {
      for (const bool value : {false, true}) {
        StateId& seen = value ? seen_[property].first_true : seen_[property].first_false;
        if (seen != kNoState) continue;
        if (const auto lane = batch_.first(space_.kernel.properties[property], value)) {
          seen = StateId(first.index + *lane);
        }
      }
    }
  }

  void list_absent(Job& job) {
    const Successors& successors = job.successors;
    const StateId* const ids = successors.lookup.ids.data();
    const std::uint16_t* const lanes = successors.lanes.data();
    if (by_step_.size() < successors.lookup.size) by_step_.resize(successors.lookup.size);
    std::uint32_t* const by_step = by_step_.data();

    // An absent successor counts as higher, rightly: it will be stored after its parent was.
    std::array<std::uint32_t, Batch::kMostLanes> highest;
    std::fill_n(highest.begin(), job.size, 0);
    std::size_t count = 0;
    for (const Successors::Run& run : successors.runs) {
      const std::uint32_t own_mask = run.move->is_own ? ~0U : 0U;
      for (std::size_t index = run.begin, end = run.end; index < end; ++index) {
        const StateId id = ids[index];
        highest[lanes[index]] = std::max(highest[lanes[index]], id.index & own_mask);
        by_step[count] = static_cast<std::uint32_t>(index);
        count += id == kNoState ? 1 : 0;
      }
    }
    for (std::size_t lane = 0; lane < job.size; ++lane) {
      job.can_rise[lane] = highest[lane] > job.first.index + lane ? 1 : 0;
    }

    std::array<std::uint32_t, Batch::kMostLanes> starts;
    std::fill_n(starts.begin(), job.size, 0);
    for (std::size_t at = 0; at < count; ++at) ++starts[lanes[by_step[at]]];
    std::exclusive_scan(starts.begin(), starts.begin() + std::ptrdiff_t(job.size), starts.begin(), 0U);
    job.absent.resize(count);
    for (std::size_t at = 0; at < count; ++at) job.absent[starts[lanes[by_step[at]]]++] = by_step[at];
  }

  const StateSpace& space_;
  Batch batch_;
  std::vector<Job> jobs_;
  std::vector<std::uint32_t> by_step_;
  std::vector<const Kernel::Move*> unfired_;
  std::vector<StepId> fired_;
  Table<PropertyId, StateSpace::Seen> seen_;
};

class Search {
 public:
  Search(StateSpace& space, const SearchOptions& options)
      : space_(space), options_(options), next_(space.expanded), level_end_(space.size()) {}

  void run() {
    try {
      // Most specs are small, and done before a thread would have started.
      constexpr std::size_t kWorthThreads = 2 * Batch::kMostLanes;
      run_with(1, 1, options_.threads > 1 ? kWorthThreads : kNoState.index);
      if (!finished_) {
        std::size_t batches = options_.threads * kJobsPerWorker;
        while (batches > 1 && space_.lanes_for(batches) < kWordBits) batches /= 2;
        const std::size_t threads = std::min<std::size_t>(options_.threads, batches);
        run_with(threads, batches / threads, kNoState.index);
      }
    } catch (const std::bad_alloc&) {
      failure_ = std::make_exception_ptr(LimitReached(Limit::Memory));
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  /// Searches until it is finished, or comes to a level of `widest_level` states.
  void run_with(std::size_t threads, std::size_t jobs_each, std::size_t widest_level) {
    lanes_ = space_.lanes_for(threads * jobs_each);
    widest_level_ = widest_level;
    paused_ = false;
    finished_ = next_ == level_end_;
    std::deque<Worker> workers;
    for (std::size_t index = 0; index < threads; ++index) workers.emplace_back(space_, jobs_each);
    run_workers(threads, [&](std::size_t index) { work(workers[index]); });
    for (const Worker& worker : workers) worker.report_coverage(space_);
  }

  void work(Worker& worker) {
    std::unique_lock lock(queue_mutex_);
    try {
      while (!finished_ && !paused_) {
        if (!storing_ && !pending_.empty() && pending_.front()->stage == Job::Stage::Ready) {
          store_next(lock);
        } else if (Job* job = next_ < level_end_ ? worker.free_job() : nullptr) {
          expand_next(worker, *job, lock);
        } else {
          changed_.wait(lock);
        }
      }
    } catch (...) {
      if (!lock.owns_lock()) lock.lock();
      if (!failure_) failure_ = std::current_exception();
      finished_ = true;
    }
    changed_.notify_all();
  }

  void expand_next(Worker& worker, Job& job, std::unique_lock<std::mutex>& lock) {
    job.stage = Job::Stage::Expanding;
    job.first = StateId(next_);
    job.size = std::min(lanes_, level_end_ - next_);
    next_ += job.size;
    pending_.push_back(&job);
    if (next_ < level_end_) changed_.notify_one();
    lock.unlock();
    {
      const std::shared_lock not_growing(growth_mutex_);
      worker.expand(job, options_.stop_at);
    }
    lock.lock();
    job.stage = Job::Stage::Ready;
  }

  void store_next(std::unique_lock<std::mutex>& lock) {
    Job& job = *pending_.front();
    storing_ = true;
    lock.unlock();
    store(job);
    lock.lock();
    storing_ = false;
    pending_.pop_front();
    job.stage = Job::Stage::Free;
    if (space_.alarm) {
      finished_ = true;
    } else if (space_.expanded < level_end_) {
      changed_.notify_all();
    } else if (level_end_ == space_.size()) {
      finished_ = true;
    } else {
      ++space_.depth;
      level_end_ = space_.size();
      paused_ = level_end_ - next_ >= widest_level_;
    }
  }

  void store(const Job& job) {
    space_.budget.check_time();
    const std::size_t lanes = job.alarm_lane.value_or(job.size);
    const auto lane_of = [&](std::uint32_t index) -> std::size_t { return job.successors.lanes[index]; };
    std::span<const std::uint32_t> absent(job.absent.begin(),
                                          std::ranges::lower_bound(job.absent, lanes, {}, lane_of));
    if (!absent.empty()) {
      space_.families.push_back({job.first, static_cast<std::uint32_t>(job.size), StateId(space_.size())});
    }
    while (true) {
      absent = absent.subspan(space_.store.add_all(job.successors.lookup, absent));
      mark_expanded(job, absent.empty() ? lanes : lane_of(absent.front()));
      if (absent.empty()) break;
      const std::unique_lock growing(growth_mutex_);
      space_.store.grow(options_.threads);
    }
    if (job.alarm_lane) space_.alarm = StateId(space_.expanded);
    if (options_.on_progress) {
      options_.on_progress({space_.size(), space_.size() - space_.expanded, space_.depth});
    }
  }

  void mark_expanded(const Job& job, std::size_t lanes) {
    for (std::size_t lane = space_.expanded - job.first.index; lane < lanes; ++lane) {
      space_.can_move.push_back(job.can_move[lane] != 0);
      space_.can_rise.push_back(job.can_rise[lane] != 0);
    }
    space_.expanded = job.first.index + lanes;
  }

  StateSpace& space_;
  const SearchOptions& options_;
  std::size_t lanes_ = 1;
  std::size_t widest_level_ = 0;
  std::shared_mutex growth_mutex_;

  std::mutex queue_mutex_;  ///< Guards all below, and each job's stage.
  std::condition_variable changed_;
  std::deque<Job*> pending_;
  std::size_t next_;
  std::size_t level_end_;
  bool storing_ = false;
  bool paused_ = false;
  bool finished_ = false;
  std::exception_ptr failure_;
};

}  // namespace

void search(StateSpace& space, const SearchOptions& options) {
  Search(space, options).run();
}

}  // namespace unwedge
