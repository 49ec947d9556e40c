// The counted forms of the library, held to the pod-by-pod form: a random small cluster is written both ways,
// and the two must have the same verdict and show the same things to someone who counts.

#include <fmt/format.h>

#include <array>
#include <map>
#include <random>
#include <set>

#include "engines/explicit/exploration.h"
#include "random/random_spec.h"
#include "support/catch.h"

namespace unwedge::testing {
namespace {

/// The standard's distributions differ between libraries, and its engines do not.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  int between(int least, int most) { return least + static_cast<int>(engine_() % (most - least + 1)); }
  bool one_in(int times) { return between(1, times) == 1; }

 private:
  std::mt19937_64 engine_;
};

/// A number that both forms define, from 0 to `most`.
struct Count {
  std::string expression;
  int most;
};

/// One `reachable` property for each combination of the counts' values.
std::string sights_of(const std::vector<Count>& counts) {
  std::vector<std::pair<std::string, std::string>> sights = {{"sees", "true"}};
  std::string text;
  for (std::size_t index = 0; index < counts.size(); ++index) {
    text += fmt::format("def count_{} = {}\n", index, counts[index].expression);
    std::vector<std::pair<std::string, std::string>> longer;
    for (const auto& [name, condition] : sights) {
      for (int value = 0; value <= counts[index].most; ++value) {
        longer.emplace_back(fmt::format("{}_{}", name, value),
                            fmt::format("{} && count_{} == {}", condition, index, value));
      }
    }
    sights = std::move(longer);
  }
  for (const auto& [name, condition] : sights) text += fmt::format("reachable {}: {}\n", name, condition);
  return text;
}

struct Behaviour {
  Verdict verdict;
  std::set<std::string> sights;
};

Behaviour behaviour_of(const std::string& text) {
  const System system = lower_text(text);
  Budget budget({});
  const Exploration exploration(system, {.keep_going = true, .with_trace = false}, budget);
  Behaviour behaviour{exploration.verdict() == Verdict::Unreachable ? Verdict::Ok : exploration.verdict()};
  INFO(text);
  REQUIRE(exploration.is_exhaustive());
  for (const Property& property : system.properties) {
    if (property.kind == Property::Kind::Reachable) behaviour.sights.insert(property.name);
  }
  for (const Finding& finding : exploration.unreached())
    behaviour.sights.erase(system.properties[*finding.property].name);
  return behaviour;
}

std::vector<std::string> only_in(const Behaviour& one, const Behaviour& other) {
  std::vector<std::string> sights;
  std::ranges::set_difference(one.sights, other.sights, std::back_inserter(sights));
  return sights;
}

/// `Cluster` is made from dice, and writes itself in both forms.
template <class Cluster>
void hold_together(std::uint64_t usual_seeds) {
  const std::vector<std::string> nothing;  // A comparison prints the sights that differ.
  std::map<Verdict, int> verdicts;
  for (std::uint64_t seed = 0; seed < seed_count(usual_seeds); ++seed) {
    Dice dice(seed);
    const Cluster cluster(dice);
    const std::string sights = sights_of(cluster.counts());
    INFO("seed " << seed << "\n" << cluster.counted() << "\n" << cluster.pod_by_pod());
    const Behaviour counted = behaviour_of(cluster.counted() + sights);
    const Behaviour pod_by_pod = behaviour_of(cluster.pod_by_pod() + sights);
    CHECK(name_of(counted.verdict) == name_of(pod_by_pod.verdict));
    CHECK(only_in(counted, pod_by_pod) == nothing);
    CHECK(only_in(pod_by_pod, counted) == nothing);
    CHECK(!counted.sights.empty());
    ++verdicts[counted.verdict];
  }
  CHECK(verdicts[Verdict::Ok] > 0);
  CHECK(verdicts[Verdict::Deadlock] > 0);
}

/// One workload under budgets, on nodes that are drained in turn.
class DrainedCluster {
 public:
  explicit DrainedCluster(Dice& dice)
      : nodes_(dice.between(1, 3)),
        replicas_(dice.between(1, nodes_ == 3 ? 2 : 3)),
        scaled_(dice.one_in(4) ? dice.between(0, nodes_ == 3 ? 2 : 3) : replicas_),
        owner_(scaled_ == replicas_ && dice.one_in(8) ? "Nobody"
               : dice.one_in(3)                       ? "StatefulSet"
                                                      : "ReplicaSet"),
        tolerates_cordon_(most() * nodes_ <= 4 && dice.one_in(2)),
        placement_(static_cast<Placement>(std::max(0, dice.between(-1, 4)))),
        dead_end_(dice.one_in(4) ? dice.between(0, nodes_ - 1) : -1),
        serves_itself_(dice.one_in(6)),
        loses_namespace_(dice.one_in(6)) {
    if (placement_ == Placement::OnePerNode && replicas_ > nodes_) placement_ = Placement::Anywhere;
    for (int left = dice.one_in(4) ? 2 : dice.one_in(6) ? 0 : 1; left > 0; --left)
      budgets_.push_back({dice.between(0, replicas_), dice.one_in(4), dice.one_in(4)});
  }

  std::vector<Count> counts() const {
    return {{fmt::format("done ? {} : (0..{}).count(i, (i..{}).exists(j, nodes[j].cordoned))", nodes_ + 1,
                         nodes_ - 1, nodes_ - 1),
             nodes_ + 1},
            {"web.ready_replicas", most()},
            {"starting", most()},
            {"terminating", most()}};
  }

  std::string counted() const {
    std::string text =
        fmt::format(R"(import "kubernetes/replicas"
nodes = [{}]Node()
web = Replicas(nodes, {}, max_replicas: {}, stateful: {}, replaced: {}, tolerates_cordon: {},
  pinned: {}, one_per_node: {}, together: {}, max_skew: {}, namespace: ns)
drain = RollingDrain(nodes, [web])
def done = drain.done
def starting = {}
def terminating = {}
)",
                    nodes_, replicas_, most(), owner_ == "StatefulSet", owner_ != "Nobody", tolerates_cordon_,
                    placement_ == Placement::Pinned, placement_ == Placement::OnePerNode,
                    placement_ == Placement::Together, placement_ == Placement::Spread ? 1 : 0,
                    sum_of("starting"), sum_of("leaving"));
    if (dead_end_ >= 0) text += fmt::format("web.places[{}].start needs false\n", dead_end_);
    if (serves_itself_) text += "web.places.bind needs web.serving\n";
    return text + shared("ReplicaBudget(web");
  }

  std::string pod_by_pod() const {
    // A pod that tolerates the cordon can be replaced beside itself.
    const int places = tolerates_cordon_ ? 2 * most() : most();
    std::string text =
        fmt::format(R"(import "kubernetes/deployment"
import "kubernetes/disruption-budget"
import "kubernetes/drain"
nodes = [{0}]Node()
pods = [i: {0} * {1}]Pod(nodes[i / {1}], {2}, initially: {3} ? Running : Gone, tolerates_cordon: {4}, namespace: ns)
web = Deployment(pods, {5})
var turn: 0..{0} = 0
drains = [i: {0}]Drain(nodes[i], pods, start: turn == i)
step uncordon(i in 0..{0} - 1) when turn == i && drains[i].done {{ nodes[i].uncordon(); turn = i + 1 }}
def done = turn == {0}
def starting = pods.count(p, p is Pending && !p.terminating)
def terminating = pods.count(p, p.terminating)
def occupied(n: Node) = pods.exists(p, p.node == n && p.exists)
def bound(n: Node) = pods.count(p, p.node == n && p.exists && !p.terminating)
for p in pods {{ p.schedule needs {6} }}
// The free places of a node are all alike.
for i in 1..len(pods) - 1 {{ pods[i].schedule needs i % {1} == 0 || pods[i - 1].exists }}
)",
                    nodes_, places, owner_,
                    placement_ == Placement::Pinned || placement_ == Placement::Together
                        ? fmt::format("i < {}", replicas_)
                        : fmt::format("i % {0} * {1} + i / {0} < {2}", places, nodes_, replicas_),
                    tolerates_cordon_, replicas_, placement_rule());
    if (dead_end_ >= 0)
      text += fmt::format("for p in pods {{ p.start needs p.node != nodes[{}] }}\n", dead_end_);
    if (serves_itself_) text += "pods.schedule needs web.serving\n";
    return text + shared("DisruptionBudget(pods");
  }

 private:
  enum class Placement { Anywhere, Pinned, OnePerNode, Together, Spread };

  struct Protection {
    int min_available;
    bool comes_late;
    bool is_deleted;
  };

  int most() const { return std::max(replicas_, scaled_); }

  std::string sum_of(const std::string& variable) const {
    std::string sum = "0";
    for (int node = 0; node < nodes_; ++node) sum += fmt::format(" + web.places[{}].{}", node, variable);
    return sum;
  }

  std::string placement_rule() const {
    switch (placement_) {
      case Placement::Pinned:
        return "p.node == nodes[0]";
      case Placement::OnePerNode:
        return "!occupied(p.node)";
      case Placement::Together:
        return "occupied(p.node) || nodes.all(n, !occupied(n))";
      case Placement::Spread:
        return "nodes.all(n, bound(p.node) <= bound(n))";
      case Placement::Anywhere:
        break;
    }
    return "true";
  }

  /// What reads the same in both forms.
  std::string shared(const std::string& budget_of_pods) const {
    std::string text = "import \"kubernetes/namespace\"\nns = Namespace()\n";
    text += loses_namespace_
                ? "process admin { step delete { ns.delete() } }\ngoal emptied: done && ns is Gone\n"
                : "goal drained: done && web.available\n";
    if (scaled_ != replicas_)
      text += fmt::format("process scaler {{ step scale {{ web.scale({}) }} }}\n", scaled_);
    for (std::size_t index = 0; index < budgets_.size(); ++index) {
      const Protection& budget = budgets_[index];
      text += fmt::format("budget_{} = {}, {}, initially: {}, namespace: ns)\n", index, budget_of_pods,
                          budget.min_available, !budget.comes_late);
      if (budget.comes_late || budget.is_deleted) {
        text += fmt::format("process owner_{0} {{ step change_{0} {{ budget_{0}.{1}() }} }}\n", index,
                            budget.comes_late ? "create" : "delete");
      }
    }
    return text;
  }

  int nodes_;
  int replicas_;
  int scaled_;
  std::string owner_;
  bool tolerates_cordon_;
  Placement placement_;
  int dead_end_;        ///< The node on which no new pod starts, or -1.
  bool serves_itself_;  ///< A new pod needs a ready one, as with a webhook that matches its own pods.
  bool loses_namespace_;
  std::vector<Protection> budgets_;
};

/// One Deployment in a namespace, to which a few things are done in turn.
class ManagedCluster {
 public:
  explicit ManagedCluster(Dice& dice)
      : finalizers_(dice.between(0, 1)), is_ordered_(dice.one_in(2)), is_listed_(dice.one_in(2)) {
    for (int left = dice.between(1, 3); left > 0; --left)
      story_.push_back(kEvents[dice.between(0, kEvents.size() - 1)]);
    if (dice.one_in(2)) refused_ = kRequests[dice.between(0, kRequests.size() - 1)];
    goal_ = kGoals[dice.between(0, kGoals.size() - 1)];
  }

  static std::vector<Count> counts() {
    return {{"web.serving ? 3 : web.running ? 2 : pod.exists ? 1 : 0", 3},
            {"object is Present ? 2 : object.exists ? 1 : 0", 2},
            {"ns is Active ? 2 : ns.exists ? 1 : 0", 2},
            {"told", 3}};
  }

  std::string counted() const { return shared() + "pod = Workload(object)\ndef web = pod\n"; }

  /// With one place, since a Workload has no successor beside a terminating pod.
  std::string pod_by_pod() const {
    return shared() + R"(import "kubernetes/deployment"
node = Node()
pod = Pod(node, owner: ReplicaSet, namespace: ns)
web = Deployment([pod])
gc = Dependents(object, pods: [pod])
web.scale_down needs object is Present && gc.owns_pod(pod)
)";
  }

 private:
  static constexpr std::array kEvents = {"object.delete()",
                                         "delete_cascading(object, Foreground)",
                                         "delete_cascading(object, Orphan)",
                                         "ns.delete()",
                                         "pod.delete()",
                                         "pod.evict()",
                                         "if object.exists { web.scale(0) }",
                                         "if object.exists { web.scale(1) }"};
  static constexpr std::array kRequests = {"create", "delete", "evict", "update"};
  static constexpr std::array kGoals = {"web.serving", "!pod.exists", "!object.exists", "ns is Gone"};

  std::string shared() const {
    std::string text = fmt::format(R"(import "kubernetes/owner"
import "kubernetes/workload"
object = ApiObject({}{})
ns = Namespace(ordered: {}{})
goal reached: {}
var told: 0..3 = 0
)",
                                   finalizers_, is_listed_ ? "" : ", namespace: ns", is_ordered_,
                                   is_listed_ ? ", objects: [object]" : "", goal_);
    for (std::size_t at = 0; at < story_.size(); ++at)
      text += fmt::format("step event_{0} when told == {0} {{ {1}; told = {0} + 1 }}\n", at, story_[at]);
    if (!refused_.empty()) text += fmt::format("refuse pod.{} when told > 0\n", refused_);
    return text;
  }

  int finalizers_;
  bool is_ordered_;
  bool is_listed_;  ///< The namespace lists the object, which does not name the namespace.
  std::vector<std::string_view> story_;
  std::string_view refused_;
  std::string_view goal_;
};

TEST_CASE("Workload does what a Deployment of one Pod does") {
  hold_together<ManagedCluster>(100);
}

TEST_CASE("Replicas, ReplicaBudget and RollingDrain do what Deployment, DisruptionBudget and Drain do") {
  hold_together<DrainedCluster>(60);
}

}  // namespace
}  // namespace unwedge::testing
