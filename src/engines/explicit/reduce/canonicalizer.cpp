#include "engines/explicit/reduce/canonicalizer.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace unwedge {
namespace {

Word mix(Word a, Word b) {
  const Word product = (a ^ (b + 0x9E37'79B9'7F4A'7C15)) * 0xD6E8'FEB8'6659'FD93;
  return product ^ (product >> 32);
}

}  // namespace

inline Word Canonicalizer::read(const Word* state, Bits bits) {
  const std::size_t word = bits.first / kWordBits;
  const std::size_t shift = bits.first % kWordBits;
  Word value = state[word] >> shift;
  if (shift + bits.width > kWordBits) value |= state[word + 1] << (kWordBits - shift);
  return value & (~Word{0} >> (kWordBits - bits.width));
}

inline void Canonicalizer::write(Word* state, Bits bits, Word value) {
  const std::size_t word = bits.first / kWordBits;
  const std::size_t shift = bits.first % kWordBits;
  const Word difference = read(state, bits) ^ value;
  state[word] ^= difference << shift;
  if (shift + bits.width > kWordBits) state[word + 1] ^= difference >> (kWordBits - shift);
}

Canonicalizer::Canonicalizer(const Layout& layout, std::span<const Group> groups) : words_(layout.words()) {
  for (const Group& group : groups) plans_.push_back(plan_for(layout, group));
  describe_pointers(layout, groups);
}

Canonicalizer::Plan Canonicalizer::plan_for(const Layout& layout, const Group& group) {
  Plan plan{group.size()};
  std::map<VariableId, std::size_t> pointer_index;
  for (const Group::Pointer& source : group.pointers) {
    const Layout::Field& field = layout.field(source.variable);
    Pointer pointer{{field.first_bit, field.width},
                    std::vector<std::int32_t>(std::size_t{1} << field.width, -1),
                    std::vector<std::uint32_t>(std::size_t{1} << field.width),
                    source.values};
    for (std::size_t member = 0; member < group.size(); ++member) {
      for (std::uint32_t part = 0; part < source.values[member].size(); ++part) {
        pointer.member_of[source.values[member][part]] = static_cast<std::int32_t>(member);
        pointer.part_of[source.values[member][part]] = part;
      }
    }
    pointer.role = source.variable.index;
    pointer_index[source.variable] = plan.pointers.size();
    plan.pointers.push_back(std::move(pointer));
  }

  for (std::size_t slot = 0; slot < group.variables.front().size(); ++slot) {
    Run run{layout.field(group.variables.front()[slot]).width,
            {},
            pointer_index.contains(group.variables.front()[slot])};
    if (run.width == 0) continue;
    for (std::size_t member = 0; member < group.size(); ++member) {
      const VariableId variable = group.variables[member][slot];
      run.firsts.push_back(layout.field(variable).first_bit);
      if (run.has_pointer)
        plan.pointers[pointer_index.at(variable)].owner = static_cast<std::int32_t>(member);
    }
    Run* last = plan.runs.empty() ? nullptr : &plan.runs.back();
    const auto follows = [&](std::size_t first, std::size_t earlier) {
      return first == earlier + last->width;
    };
    if (last != nullptr && last->has_pointer == run.has_pointer && last->width + run.width <= kWordBits &&
        std::ranges::equal(run.firsts, last->firsts, follows)) {
      last->width += run.width;
    } else {
      plan.runs.push_back(std::move(run));
    }
  }
  return plan;
}

/// A pointer that lies in a member of some group is described by its slot and by that member's plain values.
void Canonicalizer::describe_pointers(const Layout& layout, std::span<const Group> groups) {
  std::set<VariableId> all_pointers;
  for (const Group& group : groups) {
    for (const Group::Pointer& pointer : group.pointers) all_pointers.insert(pointer.variable);
  }
  std::map<VariableId, std::pair<VariableId, std::vector<Bits>>> described;
  for (const Group& group : groups) {
    for (const auto& member : group.variables) {
      std::vector<Bits> context;
      for (const VariableId variable : member) {
        const Layout::Field& field = layout.field(variable);
        if (field.width == 0 || all_pointers.contains(variable)) continue;
        Bits* last = context.empty() ? nullptr : &context.back();
        if (last != nullptr && last->first + last->width == field.first_bit &&
            last->width + field.width <= kWordBits) {
          last->width += field.width;
        } else {
          context.push_back({field.first_bit, field.width});
        }
      }
      for (std::size_t slot = 0; slot < member.size(); ++slot) {
        if (!all_pointers.contains(member[slot])) continue;
        const VariableId first = group.variables.front()[slot];
        const VariableId role = described.contains(first) ? described.at(first).first : first;
        described.try_emplace(member[slot], role, context).first->second.first = role;
      }
    }
  }
  for (std::size_t index = 0; index < groups.size(); ++index) {
    for (std::size_t at = 0; at < groups[index].pointers.size(); ++at) {
      const auto found = described.find(groups[index].pointers[at].variable);
      if (found == described.end()) continue;
      plans_[index].pointers[at].role = found->second.first.index;
      plans_[index].pointers[at].context = found->second.second;
    }
  }
}

std::size_t Canonicalizer::make_keys(const Plan& plan, const Word* state, Scratch& scratch) {
  const std::size_t length = plan.runs.size() + (plan.pointers.empty() ? 0 : 1);
  scratch.keys.resize(plan.members * length);
  Word* const keys = scratch.keys.data();
  for (std::size_t at = 0; at < plan.runs.size(); ++at) {
    const Run& run = plan.runs[at];
    for (std::size_t member = 0; member < plan.members; ++member) {
      keys[member * length + at] = run.has_pointer ? 0 : read(state, {run.firsts[member], run.width});
    }
  }
  if (plan.pointers.empty()) return length;

  // The last word of a key sums up who points at the member, and where its own pointers point.
  const auto signature = [&](std::size_t member) -> Word& { return keys[member * length + length - 1]; };
  for (std::size_t member = 0; member < plan.members; ++member) signature(member) = 0;
  for (const Pointer& pointer : plan.pointers) {
    const Word value = read(state, pointer.bits);
    const std::int32_t target = pointer.member_of[value];
    if (target < 0) {
      if (pointer.owner >= 0) signature(pointer.owner) += mix(~pointer.role, value);
      continue;
    }
    Word description = mix(pointer.role, pointer.part_of[value] * 2 + (target == pointer.owner ? 1 : 0));
    for (const Bits bits : pointer.context) description = mix(description, read(state, bits));
    signature(target) += description;
    if (pointer.owner >= 0) signature(pointer.owner) += mix(description, keys[target * length]);
  }
  return length;
}

void Canonicalizer::sort(Word* state, Scratch& scratch, std::vector<Rearrangement>* done) const {
  for (std::size_t group = 0; group < plans_.size(); ++group) {
    const Plan& plan = plans_[group];
    const std::size_t length = make_keys(plan, state, scratch);
    const Word* const keys = scratch.keys.data();
    // Busier members go first, so that a step of the first idle one moves nothing.
    const auto goes_before = [&](std::size_t a, std::size_t b) {
      if (length == 1) return keys[a] > keys[b];
      return std::lexicographical_compare(keys + b * length, keys + (b + 1) * length, keys + a * length,
                                          keys + (a + 1) * length);
    };
    // One step seldom moves more than one member, which suits an insertion sort.
    scratch.order.resize(plan.members);
    std::uint32_t* const order = scratch.order.data();
    bool moved = false;
    for (std::uint32_t member = 0; member < plan.members; ++member) {
      std::size_t place = member;
      for (; place > 0 && goes_before(member, order[place - 1]); --place) order[place] = order[place - 1];
      order[place] = member;
      moved = moved || place != member;
    }
    if (!moved) continue;
    rearrange(plan, state, scratch);
    if (done != nullptr) done->push_back({group, scratch.order});
  }
}

void Canonicalizer::rearrange(const Plan& plan, Word* state, Scratch& scratch) const {
  const std::vector<std::uint32_t>& order = scratch.order;
  scratch.copy.assign(state, state + words_);
  for (const Run& run : plan.runs) {
    for (std::size_t place = 0; place < plan.members; ++place) {
      if (order[place] == place) continue;
      write(state, {run.firsts[place], run.width},
            read(scratch.copy.data(), {run.firsts[order[place]], run.width}));
    }
  }
  if (plan.pointers.empty()) return;
  scratch.places.resize(plan.members);
  for (std::uint32_t place = 0; place < plan.members; ++place) scratch.places[order[place]] = place;
  for (const Pointer& pointer : plan.pointers) {
    const Word value = read(state, pointer.bits);
    if (pointer.member_of[value] < 0) continue;
    write(state, pointer.bits,
          pointer.values[scratch.places[pointer.member_of[value]]][pointer.part_of[value]]);
  }
}

void Canonicalizer::undo(Word* state, const Rearrangement& rearrangement, Scratch& scratch) const {
  scratch.order.resize(rearrangement.order.size());
  for (std::uint32_t place = 0; place < scratch.order.size(); ++place)
    scratch.order[rearrangement.order[place]] = place;
  rearrange(plans_[rearrangement.group], state, scratch);
}

double Canonicalizer::log_multiplicity(const Word* state, Scratch& scratch) const {
  double total = 0;
  for (const Plan& plan : plans_) {
    const std::size_t length = make_keys(plan, state, scratch);
    std::size_t equal = 1;
    for (std::size_t member = 1; member < plan.members; ++member) {
      const Word* const key = scratch.keys.data() + member * length;
      equal = std::equal(key, key + length, key - length) ? equal + 1 : 1;
      total += std::log10(static_cast<double>(member + 1) / static_cast<double>(equal));
    }
  }
  return total;
}

}  // namespace unwedge
