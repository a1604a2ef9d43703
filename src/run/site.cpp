#include "run/site.hpp"

#include "base/text.hpp"
#include "base/toml.hpp"
#include "base/units.hpp"

namespace wagner {
namespace {

double read_speed(const Table& table, const std::string& key) {
  const std::string text = table.text(key);
  std::string_view size = trim(text);
  if (lower_case(size).ends_with("/s")) size.remove_suffix(2);
  const auto bytes = parse_bytes(size);
  if (!bytes || *bytes == 0) table.refuse_key(key, "must be bytes a second, such as \"40 MB/s\"");
  return static_cast<double>(*bytes);
}

CoreRates read_rates(const Table& table) {
  table.allow_only({"presort_ns", "sort_ns", "merge_ns", "word_ns", "filter_pair_ns"});
  CoreRates rates;
  const auto read = [&](const std::string& key, double& rate) {
    if (table.has(key)) rate = table.number(key, 1e-6, 1e6);
  };
  read("presort_ns", rates.presort_ns);
  read("sort_ns", rates.sort_ns);
  read("merge_ns", rates.merge_ns);
  read("word_ns", rates.word_ns);
  read("filter_pair_ns", rates.filter_pair_ns);
  return rates;
}

}  // namespace

Site read_site(const std::filesystem::path& path) {
  const Table file = read_toml(path);
  file.allow_only({"site", "rates", "slurm", "measured"});
  const Table table = file.table("site");
  table.allow_only(
      {"name", "nodes", "ranks", "cores", "memory", "disk", "disk_speed", "network_speed"});
  Site site;
  site.name = table.has("name") ? table.text("name") : path.stem().string();
  if (table.has("nodes")) site.nodes = table.integer("nodes", 1, 1 << 20);
  site.cores = static_cast<int>(table.integer("cores", 1, 4096));
  if (table.has("ranks")) site.ranks = static_cast<int>(table.integer("ranks", 1, site.cores));
  site.memory_bytes = table.bytes("memory");
  if (table.has("disk")) site.disk_bytes = table.bytes("disk");
  if (table.has("disk_speed")) site.disk_bytes_per_second = read_speed(table, "disk_speed");
  if (table.has("network_speed")) {
    site.network_bytes_per_second = read_speed(table, "network_speed");
  }
  site.rates = read_rates(file.table("rates"));
  site.slurm = file.table("slurm");
  return site;
}

}  // namespace wagner
