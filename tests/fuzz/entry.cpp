// What libFuzzer calls. Each fuzzer names its harness, and the ordinary test names none.

#include "fuzz/harness.h"
#include "fuzz/mutation.h"

#ifdef UNWEDGE_HARNESS
extern "C" {

std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t room);

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  unwedge::fuzz::accepts(unwedge::fuzz::UNWEDGE_HARNESS, std::string(data, size));
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t room, unsigned seed) {
  if (seed % 4 == 0) return LLVMFuzzerMutate(data, size, room);
  const std::string text(data, size);
  return unwedge::fuzz::mutated(text, text, seed).copy(data, room);
}

std::size_t LLVMFuzzerCustomCrossOver(const char* data, std::size_t size, const char* donor,
                                      std::size_t donor_size, char* child, std::size_t room, unsigned seed) {
  return unwedge::fuzz::mutated({data, size}, {donor, donor_size}, seed).copy(child, room);
}
}
#endif
