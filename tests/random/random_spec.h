#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "system/system.h"

namespace unwedge::testing {

/// The text of a small spec, the same for a seed on every machine. It has one member to a line.
std::string random_spec(std::uint64_t seed);

/// The same for a small operator: reconcilers with chains of tests, caches, failed writes, restarts and
/// locks.
std::string random_controller_spec(std::uint64_t seed);

System lower_text(const std::string& text);

/// The system under weak fairness, with about one own step in four transient, and perhaps with a transient
/// step that changes nothing, as a key's wait for a worker is.
System with_transient_steps(System system, std::uint64_t seed);

/// How many seeds a property-based test tries: `usual`, or UNWEDGE_SEEDS for a longer run.
std::uint64_t seed_count(std::uint64_t usual);

/// Removes lines for as long as the spec still loads and `fails`.
std::string shrink(std::string text, const std::function<bool(const System&)>& fails);

}  // namespace unwedge::testing
