#include "kubernetes/relations/hooks.h"

#include <algorithm>

#include "base/lower_case.h"

namespace unwedge::kubernetes {
namespace {

using Words = std::vector<std::string>;

std::vector<Words> kubectl_commands(std::string line) {
  for (std::size_t at = 0; (at = line.find("\\\n", at)) != std::string::npos;) line.replace(at, 2, "  ");
  std::vector<Words> commands;
  bool in_command = false;
  for (std::size_t at = 0; at < line.size();) {
    const std::size_t end = std::min(line.find_first_of(" \t\n;&|()`\"',", at), line.size());
    const std::string word = lower_case(line.substr(at, end - at));
    if (word == "kubectl" || word.ends_with("/kubectl")) {
      commands.emplace_back();
      in_command = true;
    } else if (in_command && !word.empty()) {
      commands.back().push_back(word);
    }
    if (end < line.size() && std::string_view("\n;&|").find(line[end]) != std::string_view::npos)
      in_command = false;
    at = end + 1;
  }
  return commands;
}

bool has_word(const Words& words, std::string_view wanted) {
  return std::ranges::count(words, wanted) > 0;
}

bool has_prefix(const Words& words, std::string_view prefix) {
  return std::ranges::any_of(words, [&](const std::string& word) { return word.starts_with(prefix); });
}

bool names_type(const Words& words, const Object& object) {
  static const std::map<std::string_view, std::string_view> kShort = {{"DaemonSet", "ds"},
                                                                      {"Deployment", "deploy"},
                                                                      {"StatefulSet", "sts"},
                                                                      {"Pod", "po"},
                                                                      {"Service", "svc"},
                                                                      {"ConfigMap", "cm"},
                                                                      {"PersistentVolumeClaim", "pvc"},
                                                                      {"CustomResourceDefinition", "crd"}};
  const auto short_name = kShort.find(object.kind);
  return std::ranges::any_of(words, [&](const std::string& word) {
    const std::string type = word.substr(0, word.find_first_of("./"));
    return type == object.resource || type == lower_case(object.kind) ||
           (short_name != kShort.end() && type == short_name->second);
  });
}

bool names_object(const Words& words, const Object& object) {
  if (!names_type(words, object)) return false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (word == "--all" || word == object.name || word.ends_with("/" + object.name) ||
        word.find('$') != std::string::npos) {
      if (at == 0 ||
          (words[at - 1] != "-n" && words[at - 1] != "--namespace" && !word.starts_with("--namespace")))
        return true;
    }
    for (const auto& [key, value] : object.labels) {
      if (word.ends_with(lower_case(key) + "=" + lower_case(value))) return true;
    }
  }
  return false;
}

}  // namespace

std::int64_t hook_weight(const Object& object) {
  return Node{.text = object.annotation("helm.sh/hook-weight")}.integer().value_or(0);
}

Hook::Hook(const Workload& job) : job_(&job) {
  const std::string line = job.command_line();
  commands_ = kubectl_commands(line);
  minds_errors_ = line.find("||") == std::string::npos && line.find("exit 0") == std::string::npos;
}

std::int64_t Hook::weight() const {
  return hook_weight(*job_->object);
}

std::optional<HookAction> Hook::action_on(const Object& object, const Rbac& access) const {
  const auto may = [&](std::vector<std::string_view> verbs) {
    return !access.grants(*job_, Right::on(object, std::move(verbs))).empty();
  };
  const auto any_command = [&](const auto& test) { return std::ranges::any_of(commands_, test); };
  const bool rights_unseen = access.has_unseen_role(*job_) || access.bindings(*job_).empty();
  if (commands_.empty()) {
    return object.is_custom() && may({"delete", "deletecollection"}) ? std::optional(HookAction())
                                                                     : std::nullopt;
  }
  // A loop lists the objects with one command, and acts on "$each" with another.
  const bool is_listed =
      any_command([&](const Words& words) { return has_word(words, "get") && names_type(words, object); });
  const auto is_about = [&](const Words& words) {
    return names_object(words, object) ||
           (is_listed && (has_prefix(words, "$") || has_prefix(words, "{}") || words.size() == 1));
  };
  if (any_command([&](const Words& words) {
        return has_word(words, "patch") && is_about(words) &&
               std::ranges::any_of(words, [](const std::string& word) {
                 return word.find("finalizers") != std::string::npos;
               });
      })) {
    return HookAction{.verb = HookAction::Verb::StripFinalizers,
                      .permitted = rights_unseen || may({"patch"})};
  }
  for (const Words& words : commands_) {
    if (!has_word(words, "delete") || has_word(words, "wait") || !is_about(words)) continue;
    const auto waits_on = [&](bool pods) {
      return any_command([&](const Words& other) {
        return (has_word(other, "wait") || has_word(other, "get")) && &other > &words &&
               (pods ? has_prefix(other, "pod") : names_type(other, object));
      });
    };
    const bool waits = !has_word(words, "--wait=false") || waits_on(false) || waits_on(true);
    const bool foreground = has_word(words, "--cascade=foreground") || has_word(words, "foreground");
    return HookAction{.waits = waits,
                      .waits_for_pods = (waits && foreground) || waits_on(true),
                      .permitted = rights_unseen || may({"delete"})};
  }
  return std::nullopt;
}

std::vector<Hook> hooks_for(std::string_view event, const Workloads& workloads) {
  std::vector<Hook> hooks;
  for (const Workload& workload : workloads.all()) {
    if (workload.object->is_hook_for(event) && (workload.object->is("Job") || workload.object->is("Pod"))) {
      hooks.emplace_back(workload);
    }
  }
  std::ranges::sort(hooks, {}, [](const Hook& hook) {
    return std::tuple(hook.weight(), hook.job().object->name, hook.job().object->position);
  });
  return hooks;
}

}  // namespace unwedge::kubernetes
