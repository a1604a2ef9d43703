#include "collide/cycle_collider.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/random.hpp"
#include "base/text.hpp"

namespace wagner {
namespace {

using Search = CycleSearch<HashPoint>;

constexpr std::pair<const char*, HashPoint Search::*> stored_points[] = {
    {"start", &Search::start},
    {"tortoise", &Search::tortoise},
    {"hare", &Search::hare},
    {"image", &Search::image}};
constexpr std::pair<const char*, uint64_t Search::*> stored_counts[] = {
    {"evaluations", &Search::evaluations},
    {"count", &Search::count},
    {"jump_after", &Search::jump_after}};

}  // namespace

CycleCollider::CycleCollider(const TruncatedHash& hash, CycleMethod method, uint64_t seed)
    : hash_(hash), seed_(seed), salt_(Random(seed).next()) {
  start(method, 0);
}

void CycleCollider::start(CycleMethod method, uint64_t evaluations) {
  search_ = start_cycle_search(method, HashPoint{Random(seed_, 1 + evaluations).next()});
  search_.evaluations = evaluations;
}

std::optional<MessagePair> CycleCollider::advance(uint64_t most_evaluations) {
  search_.advance([&](HashPoint point) { return hash_.image(point ^ salt_); }, most_evaluations);
  if (search_.found()) {
    return MessagePair{hash_.message(search_.tortoise ^ salt_),
                       hash_.message(search_.hare ^ salt_)};
  }
  if (search_.finished()) start(search_.method, search_.evaluations);
  return std::nullopt;
}

Json CycleCollider::state() const {
  Json state{{"phase", static_cast<int>(search_.phase)}};
  for (const auto& [key, member] : stored_counts) state[key] = search_.*member;
  for (const auto& [key, member] : stored_points) {
    state[key] = to_hex({reinterpret_cast<const uint8_t*>(&(search_.*member)), sizeof(HashPoint)});
  }
  return state;
}

void CycleCollider::restore(const Table& state) {
  search_.phase =
      static_cast<CyclePhase>(state.integer("phase", 0, static_cast<int>(CyclePhase::found)));
  for (const auto& [key, member] : stored_counts)
    search_.*member = state.integer(key, 0, INT64_MAX);
  for (const auto& [key, member] : stored_points) {
    const auto bytes = from_hex(state.text(key));
    if (!bytes || bytes->size() != sizeof(HashPoint)) state.refuse_key(key, "is not a point");
    search_.*member = load_little<HashPoint>(bytes->data());
  }
}

}  // namespace wagner
