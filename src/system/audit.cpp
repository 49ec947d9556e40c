#include "system/audit.h"

#include <algorithm>
#include <cctype>
#include <string_view>

namespace unwedge {
namespace {

/// The command is for pasting into a shell, and neither a log nor a pattern is fit for that.
bool is_plain_word(std::string_view name) {
  return !name.starts_with('-') && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '.' || letter == ':' || letter == '_';
  });
}

}  // namespace

std::string command_of(const AuditView& view, const AuditedRemedy& remedy, const ObjectNames& seen) {
  std::string command;
  for (const auto& [text, id] : remedy.command) {
    if (!id) {
      command += text;
      continue;
    }
    const AuditedObject& object = view.objects[*id];
    const auto [name, in_namespace] =
        seen.contains(*id) ? seen.at(*id)
                           : std::pair(object.name, object.in_namespace == "*" ? "" : object.in_namespace);
    command += is_plain_word(name) ? name : text;
    if (is_plain_word(in_namespace) && !in_namespace.empty() && command.starts_with("kubectl "))
      command += " -n " + in_namespace;
  }
  return command;
}

}  // namespace unwedge
