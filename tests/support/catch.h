#pragma once

// Debian 12 has Catch2 2, and newer systems have 3.
#if CATCH_VERSION >= 3
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#else
#include <catch2/catch.hpp>
#endif
