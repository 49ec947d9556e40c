#pragma once

#include <string>
#include <vector>

#include "commands/inputs.h"

namespace unwedge {

/// A digest of the inputs' text, imports included, which tells shards of different specs apart.
std::string fingerprint_of(const std::vector<Input>& inputs);

}  // namespace unwedge
