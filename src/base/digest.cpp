#include "base/digest.h"

#include <fmt/core.h>

#include <cstdint>

namespace unwedge {

std::string digest_of(std::string_view text) {
  // FNV-1a.
  std::uint64_t digest = 0xCBF29CE484222325;
  for (const char byte : text) digest = (digest ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return fmt::format("{:016x}", digest);
}

}  // namespace unwedge
