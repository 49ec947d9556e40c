#pragma once

#include "system/lower/draft.h"
#include "system/lower/scope.h"
#include "system/lower/term.h"
#include "system/system.h"

namespace unwedge::lower {

Setting setting_of(const syntax::Setting& written);
/// Must come before any option is read.
void read_scenario_settings(Draft& draft, const syntax::Members& body);
/// The option's default, or the value of its last setting.
Term declare_option(Draft& draft, Symbol& symbol);
/// The value that a setting gives an option. Fails if the option cannot have it.
Term setting_value(Draft& draft, const Symbol& option, const Setting& setting);
/// Adds the option to the system's list, unless another instance has already.
void list_option(Draft& draft, Symbol& symbol);

}  // namespace unwedge::lower
