#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "commands/scan/questions/question.h"
#include "commands/scan/questions/spec_builder.h"
#include "kubernetes/objects/object.h"
#include "kubernetes/relations/backends.h"
#include "kubernetes/relations/cluster.h"
#include "kubernetes/relations/finalizers.h"
#include "kubernetes/relations/hooks.h"
#include "kubernetes/relations/workloads.h"

namespace unwedge::kubernetes {

/// What a scenario deletes.
struct Removal {
  const Cluster& cluster;
  const Circumstances& circumstances;
  std::string namespace_name;  ///< The one that delete-namespace deletes.

  /// Whether the command itself deletes it.
  bool lists(const Object& object) const;
  bool removes_namespace(const std::string& name) const;
  /// By the command or a hook, or with its namespace, its definition or its owner.
  bool removes(const Object& object, int depth = 0) const;
  bool removes(const Backend& backend) const;
};

/// Writes the spec of one question about a removal. Each object is declared when it is first asked for, along
/// with what decides when it goes.
class Teardown {
 public:
  Teardown(Removal removal, Question& question)
      : removal_(std::move(removal)), question_(question), builder_(question.builder) {}

  // These come first.
  /// Makes it a Pod on a node, not a Workload.
  void put_on_node(const Workload& workload) { on_node_.insert(&workload); }
  void add_arguments(const Part& part, const std::string& arguments) {
    arguments_[builder_.name(part)] += arguments;
  }

  std::string object(const Object& object);
  std::string pods(const Workload& workload);
  /// The condition that it exists, or "true" if the scenario leaves it alone.
  std::string exists(const Object& object);
  std::string running(const Workload& workload);
  std::string backend_up(const Backend& backend);
  std::string admits(const Webhook& webhook);
  /// The condition that one of the finalizer's controllers runs, and may clear it.
  std::string controller_works(const Finalizer& finalizer);
  /// Gives the object its finalizer, which is cleared while `works` and `cleaned_up` hold.
  void finalize(const Object& object, const std::string& works, std::vector<std::string> cleaned_up = {});
  /// Its instance, or "" if the scenario leaves it alone.
  std::string namespace_name(const std::string& name);
  /// Has Helm run the hook, even if it touches none of the objects.
  void include(const Hook& hook, std::string arguments) { included_hooks_[&hook] = std::move(arguments); }

  /// Writes the declarations, and the command.
  void finish();

 private:
  void declare_objects();
  void declare_pods(const Workload& workload);
  void declare_spaces();
  std::vector<std::string> declare_hooks(const std::vector<Hook>& hooks);
  void write_kubectl();
  void write_helm();
  std::string name_of(const Object& object) { return builder_.name({Part::Role::Object, &object}); }
  Part pods_part(const Workload& workload) const;

  Removal removal_;
  Question& question_;
  SpecBuilder& builder_;
  std::vector<const Object*> objects_;
  std::vector<const Workload*> workloads_;
  std::vector<std::string> spaces_;
  std::set<const Workload*> on_node_;
  std::set<const Object*> finalized_;
  std::map<std::string, std::string> arguments_;
  std::map<const Hook*, std::string> included_hooks_;
};

}  // namespace unwedge::kubernetes
