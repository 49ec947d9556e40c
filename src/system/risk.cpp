#include "system/risk.h"

#include <algorithm>
#include <array>

namespace unwedge {

bool is_command(std::string_view description) {
  constexpr auto kTools =
      std::to_array<std::string_view>({"argocd", "aws", "az", "ctr", "curl", "docker", "flux", "gcloud",
                                       "helm", "kubeadm", "modprobe", "oc", "rm", "rmmod", "ssh", "sudo"});
  const std::string_view word = description.substr(0, description.find(' '));
  return !description.ends_with('.') &&
         (word.ends_with("ctl") || word.starts_with("./") || std::ranges::count(kTools, word) > 0);
}

}  // namespace unwedge
