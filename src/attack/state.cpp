#include "attack/state.hpp"

#include <nlohmann/json.hpp>

namespace wagner {
namespace {

// Rounds can number millions, so only those that begin with fewer lists than this are listed.
constexpr size_t most_listed = 4096;

Json wide_json(const Wide& value) {
  return value.hex(std::max(1, value.bit_width()));
}

Wide wide_from(const Json& text) {
  Wide value;
  parse_hex(text.get<std::string>(), 64 * Wide::size, value.words.data());
  return value;
}

Json entry_json(const KnownEntry& entry) {
  return {{"value", wide_json(entry.value)}, {"positions", entry.positions}};
}
KnownEntry entry_from(const Json& row) {
  return {wide_from(row.at("value")), row.at("positions")};
}

}  // namespace

void AttackState::add(Solution solution) {
  if (known_.insert(solution).second) solutions.push_back(std::move(solution));
}

void AttackState::add(const std::vector<ListSummary>& summaries) {
  const bool has_begun = !lists.empty() && lists.rbegin()->first.first == round;
  if (lists.size() >= most_listed && !has_begun) return;
  for (const ListSummary& summary : summaries) lists[{summary.round, summary.list}] = summary;
}

Json AttackState::json() const {
  Json state{{"round", round},
             {"finished", is_finished},
             {"store_bytes_written", store_bytes_written},
             {"store_bytes_read", store_bytes_read},
             {"peak_store_bytes", peak_store_bytes},
             {"network_bytes_sent", network_bytes_sent},
             {"walks", walks}};
  for (const char* key : {"solutions", "lists", "open_matches", "first_half"})
    state[key] = Json::array();
  for (const Solution& solution : solutions) {
    state["solutions"].push_back(
        {{"positions", solution.positions}, {"instance", solution.instance}});
  }
  for (const auto& [place, list] : lists)
    state["lists"].push_back({list.name, list.round, list.list, list.entries, list.checksum});
  for (const OpenMatch& match : open_matches) {
    state["open_matches"].push_back(
        {{"left", entry_json(match.left)}, {"right", entry_json(match.right)}});
  }
  for (const Pick& pick : first_half) state["first_half"].push_back({pick.block, pick.index});
  if (walk) {
    state["walk"] = {{"phase", static_cast<int>(walk->phase)}, {"start", wide_json(walk->start)},
                     {"tortoise", wide_json(walk->tortoise)},  {"hare", wide_json(walk->hare)},
                     {"image", wide_json(walk->image)},        {"count", walk->count},
                     {"jump_after", walk->jump_after}};
  }
  return state;
}

AttackState AttackState::from_json(const Json& stored) {
  AttackState state;
  if (stored.is_null()) return state;
  state.round = stored.at("round");
  state.is_finished = stored.at("finished");
  state.store_bytes_written = stored.at("store_bytes_written");
  state.store_bytes_read = stored.at("store_bytes_read");
  state.peak_store_bytes = stored.at("peak_store_bytes");
  state.network_bytes_sent = stored.at("network_bytes_sent");
  state.walks = stored.at("walks");
  for (const Json& row : stored.at("solutions"))
    state.add(Solution{row.at("positions"), row.at("instance")});
  for (const Json& row : stored.at("lists"))
    state.lists[{row[1], row[2]}] = {row[0], row[1], row[2], row[3], row[4]};
  for (const Json& row : stored.at("open_matches"))
    state.open_matches.push_back({entry_from(row.at("left")), entry_from(row.at("right"))});
  for (const Json& row : stored.at("first_half")) state.first_half.push_back({row[0], row[1]});
  if (stored.contains("walk")) {
    const Json& walk = stored.at("walk");
    state.walk = CycleSearch<Wide>{.phase = static_cast<CyclePhase>(walk.at("phase").get<int>()),
                                   .start = wide_from(walk.at("start")),
                                   .tortoise = wide_from(walk.at("tortoise")),
                                   .hare = wide_from(walk.at("hare")),
                                   .image = wide_from(walk.at("image")),
                                   .count = walk.at("count"),
                                   .jump_after = walk.at("jump_after")};
  }
  return state;
}

}  // namespace wagner
