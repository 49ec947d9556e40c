#pragma once

#include "commands/check/result.h"
#include "system/system.h"

namespace unwedge {

ModelOutline outline_of(const System& system);

}  // namespace unwedge
