#pragma once

// Math libraries round `log` and `exp` in different ways, and one bit can reorder two steps. These use only
// operations that IEEE 754 defines exactly, so a seed gives the same run on every machine.

namespace unwedge::simulate {

/// `x` must be positive.
double portable_log(double x);
double portable_exp(double x);
/// The value that a standard normal variable is below with that probability, to about nine digits.
double normal_quantile(double probability);

}  // namespace unwedge::simulate
