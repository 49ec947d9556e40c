#include "commands/fix/pattern.h"

#include <algorithm>

namespace unwedge::fix {

Match match_name(std::string_view name) {
  name = name.substr(0, name.find('('));
  if (std::ranges::count(name, '[') != 1) return {{"", std::string(name)}};
  const std::size_t open = name.find('[');
  return {{std::string(name.substr(0, open)), std::string(name.substr(name.find(']') + 1))},
          std::stoul(std::string(name.substr(open + 1)))};
}

}  // namespace unwedge::fix
