#include "check/fingerprint.h"

#include <fmt/core.h>

#include <utility>

namespace unwedge {

std::string fingerprint_of(const std::vector<Input>& inputs) {
  // FNV-1a.
  std::uint64_t digest = 0xCBF29CE484222325;
  const Sources* last = nullptr;
  for (const Input& input : inputs) {
    const Sources& sources = *input.system.sources;
    if (std::exchange(last, &sources) == &sources) continue;
    for (std::size_t file = 0; file < sources.size(); ++file) {
      for (const char byte :
           fmt::format("{}\n{}", sources.text(FileId(file)).size(), sources.text(FileId(file))))
        digest = (digest ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
    }
  }
  return fmt::format("{:016x}", digest);
}

}  // namespace unwedge
