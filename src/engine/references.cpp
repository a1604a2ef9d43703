#include "engine/references.hpp"

#include <algorithm>
#include <numeric>

#include "engine/gather.hpp"
#include "engine/join.hpp"

namespace wagner {
namespace {

// An entry of a sorted part: the part's ordinal in the upper half, and the row in the lower.
using Place = uint64_t;

// The two parents that a position field of `list` names.
std::array<Place, 2> parents_in(const Context& context, int list, Rows field) {
  const int input = context.list(list).left;
  const int part_bits = context.list(input).layout.part_bits;
  const int index_bits = context.geometry[input].index_bits;
  const uint64_t ordinal = field_of(field, 0, 0, part_bits) << 32;
  return {ordinal | field_of(field, 0, part_bits, index_bits),
          ordinal | field_of(field, 0, part_bits + index_bits, index_bits)};
}

// Drops the runs of `width` places that hold one twice.
void drop_repeats(std::vector<Place>& places, size_t width) {
  std::vector<Place> sorted;
  auto kept = places.begin();
  for (auto run = places.begin(); run != places.end(); run += static_cast<ptrdiff_t>(width)) {
    sorted.assign(run, run + static_cast<ptrdiff_t>(width));
    std::ranges::sort(sorted);
    if (std::ranges::adjacent_find(sorted) == sorted.end()) kept = std::copy_n(run, width, kept);
  }
  places.erase(kept, places.end());
}

// Calls `visit` with the number and the position field of each place that this rank holds.
void read_trail(const Context& context, StoredList& trail, const std::vector<Place>& places,
                const std::function<void(size_t, Rows)>& visit) {
  std::vector<size_t> order(places.size());
  std::iota(order.begin(), order.end(), 0);
  if (trail.store() != nullptr) std::ranges::sort(order, {}, [&](size_t at) { return places[at]; });
  Buffer buffer(context.budget);
  std::optional<uint64_t> loaded;
  const std::byte* rows = nullptr;
  for (const size_t at : order) {
    const uint64_t ordinal = places[at] >> 32;
    size_t row = places[at] & 0xffffffff;
    if (trail.map().owner(ordinal) != trail.map().rank) continue;
    if (trail.store() == nullptr) {
      rows = trail.part(ordinal).pieces[row / trail.chunk_entries()].rows;
      row %= trail.chunk_entries();
    } else if (loaded != ordinal) {
      auto [read, piece] = trail.start_read(ordinal, buffer);
      read.wait();
      rows = piece.rows;
      loaded = ordinal;
    }
    visit(at, Rows{rows, trail.entry_bytes()}.from_row(row));
  }
}

}  // namespace

std::vector<std::vector<Pick>> follow_references(const Context& context, const World& world,
                                                 Ledger& ledger,
                                                 const std::vector<OpenMatch>& matches) {
  int list = context.plan.lists.back().left;
  std::vector<Place> places;
  for (const OpenMatch& match : matches) {
    for (const KnownEntry* entry : {&match.left, &match.right}) {
      for (const Place parent :
           parents_in(context, list, Rows::of_columns(entry->positions.data(), 1)))
        places.push_back(parent);
    }
  }
  size_t width = 4;
  for (bool is_leaf = false; !is_leaf; width *= is_leaf ? 1 : 2) {
    drop_repeats(places, width);
    list = context.list(list).left;
    is_leaf = context.list(list).is_leaf();
    std::vector<Place> below(places.size() * (is_leaf ? 1 : 2));
    std::string damage;
    world.together([&] {
      try {
        read_trail(context, *ledger.find(list)->trail, places, [&](size_t at, Rows field) {
          if (is_leaf) {
            below[at] = field_of(field, 0, 0, context.geometry[list].position_bits);
          } else {
            std::ranges::copy(parents_in(context, list, field), &below[2 * at]);
          }
        });
      } catch (const fs::Error& error) {
        if (error.kind() != fs::Error::Kind::corrupt) throw;
        damage = error.what();
      }
    });
    for (const std::string& message : world.all_gather(damage)) {
      if (!message.empty()) throw CorruptList(list, message);
    }
    world.sum(below);
    places = std::move(below);
  }
  std::vector<std::vector<Pick>> picks(places.size() / width);
  for (size_t at = 0; at < places.size(); ++at) picks[at / width].push_back({0, places[at]});
  return picks;
}

}  // namespace wagner
