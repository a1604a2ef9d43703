#include "collide/collision_problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "crypto/fsb_hash.hpp"
#include "crypto/library_hash.hpp"

namespace wagner {
namespace {

// The one of `keys` that the table has, if any.
std::optional<std::string> one_key_of(const Table& table, const std::vector<std::string>& keys) {
  std::optional<std::string> given;
  for (const std::string& key : keys) {
    if (!table.has(key)) continue;
    if (given) table.refuse_key(key, fmt::format("and {} exclude each other; keep one", *given));
    given = key;
  }
  return given;
}

NamedHash read_hash(const Table& problem) {
  const auto key = one_key_of(problem, {"variant", "hash"});
  if (!key) problem.refuse_key("hash", "is missing; write hash = \"sha256\", or variant = 48");
  if (key == "variant") {
    const auto variant = static_cast<int>(problem.integer("variant", 0, INT32_MAX));
    if (fsb_variant(variant)) return NamedHash::fsb(variant);
    problem.refuse_key("variant", fmt::format("must be one of {}", fmt::join(fsb_variants, ", ")));
  }
  const auto hash = NamedHash::find(problem.text("hash"));
  if (!hash) problem.refuse_key("hash", NamedHash::complaint_about(problem.text("hash")));
  return *hash;
}

std::vector<uint8_t> read_prefix(const Table& problem) {
  constexpr size_t most_bytes = CollisionProblem::most_prefix_bytes;
  const auto key = one_key_of(problem, {"prefix", "prefix_hex", "prefix_file"});
  if (!key) return {};
  const std::string text =
      key == "prefix_file" ? read_file(problem.path(*key), most_bytes) : problem.text(*key);
  std::optional prefix = std::vector<uint8_t>(text.begin(), text.end());
  if (key == "prefix_hex" && !text.empty()) prefix = from_hex(trim(text));
  if (!prefix) problem.refuse_key(*key, "must be hex, with two digits for each byte");
  if (prefix->size() > most_bytes) {
    problem.refuse_key(*key,
                       fmt::format("is longer than {}; shorten it", format_bytes(most_bytes)));
  }
  return *prefix;
}

}  // namespace

std::vector<std::string> NamedHash::names() {
  std::vector<std::string> names = LibraryHash::names();
  for (const int variant : fsb_variants) names.push_back(fsb(variant).name());
  return names;
}

std::optional<NamedHash> NamedHash::find(const std::string& name) {
  const auto variant = fsb_variant_named(name);
  // A bare "256" might mean several hashes.
  if (variant && plain_hash_name(name).starts_with("fsb")) return fsb(*variant);
  const auto hash = LibraryHash::find(name);
  if (!hash) return std::nullopt;
  return NamedHash(hash->name(), std::nullopt, static_cast<int>(8 * hash->digest_bytes()));
}

NamedHash NamedHash::fsb(int variant) {
  return {fmt::format("fsb{}", variant), variant, variant};
}

std::string NamedHash::complaint_about(const std::string& name) {
  return fmt::format("cannot be '{}'; did you mean '{}'? The hashes are {}", excerpt(name),
                     nearest(lower_case(name), names()), fmt::join(names(), ", "));
}

std::string NamedHash::title() const {
  return fsb_variant_ ? fmt::format("FSB{}", *fsb_variant_) : name_;
}

std::vector<uint8_t> NamedHash::digest(std::span<const uint8_t> message) const {
  if (!fsb_variant_) return LibraryHash::find(name_)->digest(message);
  FsbHash hash(*fsb_variant_);
  hash.update(message);
  return hash.digest();
}

std::string CollisionProblem::title() const {
  if (bits == hash.digest_bits()) return fmt::format("the whole {} hash", hash.title());
  return fmt::format("the first {} of the {} bits of the {} hash", bits, hash.digest_bits(),
                     hash.title());
}

Json CollisionProblem::json() const {
  return {
      {"kind", "collision"}, {"hash", hash.name()}, {"bits", bits}, {"prefix_hex", to_hex(prefix)}};
}

CollisionProblem read_collision_problem(const Table& problem) {
  problem.choice("kind", {"collision"});
  problem.allow_only({"kind", "variant", "hash", "bits", "prefix", "prefix_hex", "prefix_file"});
  CollisionProblem collision{.hash = read_hash(problem), .prefix = read_prefix(problem)};
  if (problem.has("bits")) {
    collision.bits = static_cast<int>(problem.integer("bits", 1, collision.hash.digest_bits()));
  }
  return collision;
}

}  // namespace wagner
