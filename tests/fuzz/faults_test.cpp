// Small inputs of each kind that has broken a reader.

#include "fuzz/harness.h"
#include "support/catch.h"

namespace unwedge::fuzz {
namespace {

/// A shard of one point and one example, whose digest is right even with that piece replaced.
std::string shard_with(const std::string& piece, const std::string& replacement) {
  std::string shard =
      R"({"shard":{"command":"simulate","number":1,"of":1,"identity":{"the version of unwedge":"fuzz"},)"
      R"("data":<<<[1,false,"",[["a.uw",null,"",)"
      R"([[[],[],1000,[[[0,0],[0,0],[0,0],[0,0],[0,0],[0,0],[2,1]],0,2,[5,7],{"s":1},2,{"r":1}]]],)"
      R"([[6,0,1,"",[[1,"s","s","",0,5,[]]],"","",null]],[]]],[],"",null]>>>}})";
  return shard.replace(shard.find(piece), piece.size(), replacement);
}

}  // namespace

TEST_CASE("a shard that no simulation could have written is refused") {
  CHECK(accepts(result, shard_with("a.uw", "b.uw")));
  const std::pair<std::string, std::string> changes[] = {
      {R"("number":1)", R"("number":1e308)"},
      {"[[6,0,1", "[[99999999,0,1"},
      {"[[6,0,1", "[[6,9999999,1"},
      {"[5,7]", "[7000000000000,5]"},
      {"[5,7]", "[5,9223372036854775807]"},
      {"[5,7]", "[5,7.5]"},
      {"[2,1]", "[18446744073709551615,1]"},
      {R"({"s":1})", R"({"s":18446744073709551615})"},
      {R"({"r":1})", R"({"r":3})"},
      {R"([[[],[],1000,[[[0,0],[0,0],[0,0],[0,0],[0,0],[0,0],[2,1]],0,2,[5,7],{"s":1},2,{"r":1}]]])", "[]"},
      {R"("","",null]])", R"("","{",null]])"},
      {R"("","",null]])", R"("",")" + std::string(100'000, '[') + std::string(100'000, ']') + R"(",null]])"},
      {R"("s","",0,5)", R"("s","\"><b>",0,5)"},
      {R"("s","",0,5)", R"("s","",-9223372036854775808,5)"},
      {R"([],"",null]>)", R"([["c","m","",["f",1,-2147483648],"",1]],"",null]>)"},
  };
  for (const auto& [piece, replacement] : changes) {
    INFO(replacement.substr(0, 80));
    CHECK_FALSE(accepts(result, shard_with(piece, replacement)));
  }
}

TEST_CASE("a saved value that does not fit in 64 bits is refused, not wrapped") {
  const auto trace_from = [](const std::string& value) {
    return R"({"schema":1,"results":[{"verdict":"deadlock","property":"p","trace":[],"start":{"n":)" + value +
           "}}]}";
  };
  CHECK(accepts(result, trace_from("9223372036854775807")));
  CHECK_FALSE(accepts(result, trace_from("18446744073709551615")));
}

}  // namespace unwedge::fuzz
