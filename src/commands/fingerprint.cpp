#include "commands/fingerprint.h"

#include <utility>

#include "base/digest.h"

namespace unwedge {

std::string fingerprint_of(const std::vector<Input>& inputs) {
  std::string digests;
  const Sources* last = nullptr;
  for (const Input& input : inputs) {
    const Sources& sources = *input.system.sources;
    if (std::exchange(last, &sources) == &sources) continue;
    for (std::size_t file = 0; file < sources.size(); ++file)
      digests += digest_of(sources.text(FileId(file)));
  }
  return digest_of(digests);
}

}  // namespace unwedge
