#include "engines/explicit/batch.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "engines/explicit/pruner.h"

namespace unwedge {
namespace {

// The compiler maps these onto whichever vector registers the target has.
using NarrowPlane = Word;
using HalfPlane = Word __attribute__((vector_size(kLaneGroups / 2 * sizeof(Word))));

/// In two halves, since a vector wider than the registers is passed through the stack.
struct [[gnu::may_alias]] WidePlane {
  HalfPlane low;
  HalfPlane high;

  WidePlane operator~() const { return {~low, ~high}; }
  WidePlane operator&(const WidePlane& other) const { return {low & other.low, high & other.high}; }
  WidePlane operator|(const WidePlane& other) const { return {low | other.low, high | other.high}; }
  WidePlane operator^(const WidePlane& other) const { return {low ^ other.low, high ^ other.high}; }
  WidePlane operator&(Word mask) const { return {low & mask, high & mask}; }
  WidePlane operator<<(unsigned bits) const { return {low << bits, high << bits}; }
  WidePlane operator>>(unsigned bits) const { return {low >> bits, high >> bits}; }
};

template <unsigned kDistance, class Plane>
[[gnu::always_inline]] inline void exchange_blocks(Plane* rows) {
  constexpr Word kMask = ~Word{0} / ((Word{1} << kDistance) + 1);
  for (unsigned block = 0; block < kWordBits; block += 2 * kDistance) {
    for (unsigned row = block; row < block + kDistance; ++row) {
      const Plane difference = ((rows[row] >> kDistance) ^ rows[row + kDistance]) & kMask;
      rows[row] = rows[row] ^ (difference << kDistance);
      rows[row + kDistance] = rows[row + kDistance] ^ difference;
    }
  }
  if constexpr (kDistance > 1) exchange_blocks<kDistance / 2>(rows);
}

template <class Plane>
[[gnu::always_inline]] inline void transpose_and_run(const Kernel& kernel, Plane* planes) {
  for (std::size_t word = 0; word < kernel.words; ++word) {
    exchange_blocks<kWordBits / 2>(planes + word * kWordBits);
  }
  using Kind = Kernel::Instruction::Kind;
  for (const auto [kind, result, left, right] : kernel.instructions) {
    switch (kind) {
      case Kind::And:
        planes[result] = planes[left] & planes[right];
        break;
      case Kind::AndNot:
        planes[result] = planes[left] & ~planes[right];
        break;
      case Kind::Nor:
        planes[result] = ~(planes[left] | planes[right]);
        break;
      case Kind::Xor:
        planes[result] = planes[left] ^ planes[right];
        break;
    }
  }
}

// Wider registers are used where the processor turns out to have them.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__)
[[gnu::target_clones("avx2", "default")]]
#endif
void transpose_and_run_wide(const Kernel& kernel, WidePlane* planes) {
  transpose_and_run(kernel, planes);
}

}  // namespace

Batch::Batch(const CompiledSystem& model, ExpansionSets marks)
    : kernel_(model.kernel()),
      marks_(marks),
      canonicalizer_(model.canonicalizer()),
      pruner_(model.canonicalizer() != nullptr || model.stubborn() != nullptr
                  ? std::make_unique<Pruner>(model)
                  : nullptr),
      plane_pages_(kernel_.planes * sizeof(LaneMask), Pages::Size::Small),
      planes_(plane_pages_.as<Word>()) {}

Batch::~Batch() = default;

std::size_t Batch::bytes_per_lane(const Kernel& kernel) {
  constexpr std::size_t kBookkeeping = 40;
  return (kernel.moves.size() + 1) * (kernel.words * sizeof(Word) + kBookkeeping);
}

void Batch::evaluate(const StateStore& store, StateId first, std::size_t count,
                     std::span<const std::uint16_t> arrivals) {
  sources_.resize(count, kernel_.words);
  store.copy(first, count, sources_.states.data());
  run(arrivals);
}

void Batch::evaluate(const StateStore& store, std::span<const StateId> states) {
  sources_.resize(states.size(), kernel_.words);
  for (std::size_t lane = 0; lane < states.size(); ++lane) {
    store.copy(states[lane], 1, &sources_.states[lane * kernel_.words]);
  }
  run({});
}

void Batch::run(std::span<const std::uint16_t> arrivals) {
  const std::size_t size = size_ = sources_.size;
  const std::size_t groups = groups_ = size <= kWordBits ? 1 : kLaneGroups;
  const std::size_t words = kernel_.words;
  for (std::size_t group = 0; group < groups; ++group) {
    const std::size_t count = std::min<std::size_t>(kWordBits, size - std::min(size, group * kWordBits));
    in_use_[group] = count == kWordBits ? ~Word{0} : (Word{1} << count) - 1;

    if (count == 0) continue;
    for (std::size_t word = 0; word < words; ++word) {
      const Word* source = &sources_.states[group * kWordBits * words + word];
      Word* rows = planes_ + word * kWordBits * groups + group;
      for (std::size_t row = 0; row < count; ++row) rows[row * groups] = source[row * words];
    }
  }

  std::fill(planes_ + kernel_.quiet_plane() * groups, planes_ + (kernel_.zero_plane() + 1) * groups, 0);
  Word* const arrival_planes = planes_ + kernel_.arrival_plane(0) * groups;
  for (std::size_t lane = 0; lane < arrivals.size(); ++lane) {
    arrival_planes[arrivals[lane] * groups + lane / kWordBits] |= Word{1} << (lane % kWordBits);
  }
  std::copy_n(lanes_in(marks_.quiet).begin(), groups, planes_ + kernel_.quiet_plane() * groups);
  is_pruner_current_ = false;

  if (groups == 1) {
    transpose_and_run<NarrowPlane>(kernel_, planes_);
  } else {
    transpose_and_run_wide(kernel_, plane_pages_.as<WidePlane>());
  }
}

LaneMask Batch::lanes_in(const StateStore* store) {
  LaneMask mask{};
  if (store == nullptr || store->size() == 0) return mask;
  store->find_all(sources_);
  for (std::size_t lane = 0; lane < size_; ++lane) {
    mask[lane / kWordBits] |= Word{sources_.ids[lane] != kNoState} << (lane % kWordBits);
  }
  return mask;
}

const Pruner* Batch::pruner() {
  if (pruner_ && !std::exchange(is_pruner_current_, true)) pruner_->run(*this, lanes_in(marks_.full));
  return pruner_.get();
}

std::optional<std::size_t> Batch::first(Kernel::Output output, bool value) const {
  if (!value) output.flip = ~output.flip;
  for (std::size_t group = 0; group < groups_; ++group) {
    if (const Word set = lanes(output, group); set != 0) return group * kWordBits + std::countr_zero(set);
  }
  return std::nullopt;
}

LaneMask Batch::mask(Kernel::Output output) const {
  LaneMask mask{};
  for (std::size_t group = 0; group < groups_; ++group) mask[group] = lanes(output, group);
  return mask;
}

void Batch::generate(Kernel::Output Kernel::Move::* taken, Successors& successors) {
  if (const Pruner* reduced = pruner()) {
    generate_chosen([&](const Kernel::Move& move,
                        std::size_t group) { return reduced->taken(&move - kernel_.moves.data())[group]; },
                    successors);
    return;
  }
  generate_chosen([&](const Kernel::Move& move, std::size_t group) { return lanes(move.*taken, group); },
                  successors);
}

void Batch::generate_known(LaneMask wanted, bool one_each, Successors& successors) {
  const auto choose = [&](const Kernel::Move& move, std::size_t group) -> Word {
    if (!move.is_own) return 0;
    const Word chosen = lanes(move.changes_state, group) & ~lanes(move.may_be_new, group) & wanted[group];
    if (one_each) wanted[group] &= ~chosen;
    return chosen;
  };
  generate_chosen(choose, successors);
}

template <class Chooser>
void Batch::generate_chosen(Chooser choose, Successors& successors) {
  successors.runs.clear();
  std::size_t count = 0;
  for (const Kernel::Move& move : kernel_.moves) {
    // Most moves are enabled nowhere in a batch, and that is tested without a branch for each group.
    LaneMask chosen{};
    Word anywhere = 0;
    for (std::size_t group = 0; group < groups_; ++group) anywhere |= chosen[group] = choose(move, group);
    if (anywhere == 0) continue;
    if (successors.lanes.size() < count + size_) successors.lanes.resize(count + size_);
    std::uint16_t* const origins = successors.lanes.data();
    const std::size_t begin = count;
    for (std::size_t group = 0; group < groups_; ++group) {
      for (Word set = chosen[group]; set != 0; set &= set - 1) {
        origins[count++] = static_cast<std::uint16_t>(group * kWordBits + std::countr_zero(set));
      }
    }
    successors.runs.push_back({&move, begin, count});
  }
  successors.lookup.resize(count, kernel_.words);
  with_width(kernel_.words, [&](auto width) {
    for (const Successors::Run& run : successors.runs) apply(run, width, successors);
  });
  for (std::size_t index = 0; canonicalizer_ != nullptr && index < count; ++index) {
    canonicalizer_->sort(&successors.lookup.states[index * kernel_.words], sorter_scratch_);
  }
}

template <class Width>
void Batch::apply(const Successors::Run& run, Width width, Successors& successors) const {
  const std::size_t count = run.end - run.begin;
  const std::uint16_t* const origins = &successors.lanes[run.begin];
  const Word* const sources = sources_.states.data();
  Word* const states = &successors.lookup.states[run.begin * width];
  for (std::size_t index = 0; index < count; ++index) {
    std::memcpy(states + index * width, sources + origins[index] * width, width * sizeof(Word));
  }
  for (const auto [word, keep, set] : run.move->words) {
    for (std::size_t index = 0; index < count; ++index) {
      states[index * width + word] = (states[index * width + word] & keep) | set;
    }
  }
  for (const auto [position, value] : run.move->bits) {
    const Word* const plane = planes_ + value.plane * groups_;
    for (std::size_t index = 0; index < count; ++index) {
      const Word bit = ((plane[origins[index] / kWordBits] ^ value.flip) >> (origins[index] % kWordBits)) & 1;
      states[index * width + position / kWordBits] |= bit << (position % kWordBits);
    }
  }
}

}  // namespace unwedge
