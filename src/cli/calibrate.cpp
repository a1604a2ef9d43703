#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/toml.hpp"
#include "base/units.hpp"
#include "cli/attack_options.hpp"
#include "comm/throughput.hpp"
#include "engine/rates.hpp"
#include "fs/throughput.hpp"
#include "run/stop.hpp"

namespace wagner::cli {
namespace {

constexpr std::array packet_sizes{4 * KiB, 16 * KiB, 64 * KiB, 256 * KiB, MiB};
// Steps on disk write blocks of about this size, to this many parts at once.
constexpr size_t usual_packet = 3;
constexpr uint64_t open_parts = 64;
constexpr uint64_t rate_trial_bytes = 200 * MiB;

struct CalibrateArguments {
  StoreChoice store;
  RunOptions resources;
  bool json = false;
};

double to_three_digits(double value) {
  return std::stod(fmt::format("{:.3g}", value));
}
std::string speed_text(double bytes_a_second) {
  return fmt::format("{:.0f} MB/s", std::max(1.0, bytes_a_second / 1e6));
}

Json measured_rates(const World& world, const Resources& resources) {
  const auto affordable =
      static_cast<int>(std::max<uint64_t>(1, resources.memory_bytes / rate_trial_bytes));
  world.barrier();
  const CoreRates rates = measure_rates(std::min(resources.threads, affordable));
  const auto slowest = [&](double ns) {
    return to_three_digits(static_cast<double>(world.max(static_cast<uint64_t>(ns * 1e6))) / 1e6);
  };
  return {{"presort_ns", slowest(rates.presort_ns)},
          {"sort_ns", slowest(rates.sort_ns)},
          {"merge_ns", slowest(rates.merge_ns)},
          {"word_ns", slowest(rates.word_ns)},
          {"filter_pair_ns", slowest(rates.filter_pair_ns)}};
}

// One rank of each machine measures, and the slowest machine counts.
std::array<uint64_t, 2> disk_speeds(const World& world, const StorePlace& place,
                                    uint64_t packet_bytes) {
  std::array speeds{UINT64_MAX, UINT64_MAX};
  world.together([&] {
    if (world.local_rank() != 0) return;
    const uint64_t bytes = std::min({4096 * packet_bytes, 512 * MiB, place.capacity_bytes / 2});
    try {
      const fs::Throughput measured = fs::measure_throughput(
          {.path = place.directories.empty() ? place.options.paths[0] : place.directories[0],
           .bytes = bytes,
           .block_bytes = packet_bytes,
           .open_files = std::clamp<uint64_t>(bytes / (4 * MiB), 1, open_parts)});
      speeds = {static_cast<uint64_t>(measured.bytes / measured.write_seconds),
                static_cast<uint64_t>(measured.bytes / measured.read_seconds)};
    } catch (const fs::Error& error) {
      if (error.kind() == fs::Error::Kind::refused) refuse("{}", error.what());
      throw;
    }
  });
  return {world.min(speeds[0]), world.min(speeds[1])};
}

ExitStatus calibrate(const World& world, const CalibrateArguments& arguments) {
  const Resources resources = find_resources(world, arguments.resources);
  const StorePlace place = find_store_place(world, arguments.store, ".", "calibrate", false);
  create_store_directories(world, place);
  const Site site = with_resources({}, world, resources, place.capacity_bytes);
  const auto say = [&](const std::string& what) {
    if (world.is_leader()) fmt::print(stderr, "Measuring {}\n", what);
    if (world.any(stop_requested()))
      throw Error(ExitStatus::stopped, "stopped; run calibrate again");
  };
  say("the sort and the merge");
  const Json rates = measured_rates(world, resources);
  Json measured{{"packet_bytes", packet_sizes}};
  for (const uint64_t packet_bytes : packet_sizes) {
    say(fmt::format("packets of {}", format_bytes(packet_bytes)));
    const auto [write, read] = disk_speeds(world, place, packet_bytes);
    measured["disk_write_bytes_per_second"].push_back(write);
    measured["disk_read_bytes_per_second"].push_back(read);
    if (world.ranks() == 1) continue;
    measured["mpi_bytes_per_second"].push_back(
        static_cast<uint64_t>(site.ranks * measure_message_speed(world, packet_bytes, 0.3)));
  }
  const auto usual = [&](const char* key) {
    return measured.at(key).at(usual_packet).get<double>();
  };
  // A step writes about as much as it reads.
  const double disk =
      2 / (1 / usual("disk_write_bytes_per_second") + 1 / usual("disk_read_bytes_per_second"));
  Json hardware{
      {"name", world.host()},
      {"nodes", site.nodes},
      {"ranks", site.ranks > 1 ? site.ranks : std::min(site.cores, usable_numa_domains())},
      {"cores", site.cores},
      {"memory", fmt::format("{} MiB", site.memory_bytes / MiB)},
      {"disk", fmt::format("{} MiB", site.disk_bytes / MiB)},
      {"disk_speed", speed_text(disk)}};
  if (world.ranks() > 1) hardware["network_speed"] = speed_text(usual("mpi_bytes_per_second"));
  const Json file{{"site", hardware}, {"rates", rates}, {"measured", measured}};
  if (arguments.json) {
    print_json(world, file);
  } else {
    print(
        world,
        "# Measured by wagner calibrate. Give this file to plan, attack or submit with --site.\n" +
            to_toml(file));
  }
  return ExitStatus::done;
}

void declare_calibrate(Command command) {
  const auto arguments = std::make_shared<CalibrateArguments>();
  declare_store_options(command, arguments->store);
  command.resource_options(arguments->resources)
      .json_flag(arguments->json)
      .examples(
          "  wagner calibrate > site.toml\n  mpiexec -n 2 wagner calibrate --store /scratch > "
          "site.toml")
      .on_all_ranks([arguments](const World& world) { return calibrate(world, *arguments); });
}

const Registration calibrate_command(35, "calibrate", "Measure this machine, and print a site file",
                                     declare_calibrate);

}  // namespace
}  // namespace wagner::cli
