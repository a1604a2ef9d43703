#include <memory>
#include <nlohmann/json.hpp>

#include "base/units.hpp"
#include "cli/command.hpp"
#include "fs/format.hpp"
#include "fs/inspect.hpp"
#include "fs/throughput.hpp"

namespace wagner::cli {
namespace {

struct StoreRequest {
  std::string path;
  std::optional<uint64_t> size_bytes;
  std::optional<uint64_t> block_bytes;
  std::optional<uint64_t> open_files;
  bool force = false;
  bool lists_files = false;
  bool json = false;
};

const char* store_state(const fs::Inspection& store) {
  if (store.is_open) return "in use";
  return store.owner.empty() ? "free" : "unfinished";
}

Json store_json(const StoreRequest& request, const fs::Inspection& store) {
  Json slots = Json::array();
  for (const auto& slot : store.slots) {
    slots.push_back({{"slot", slot.number},
                     {"generation", slot.generation},
                     {"devices", slot.devices},
                     {"extent_bytes", slot.extent_bytes},
                     {"used_bytes", slot.used_bytes},
                     {"file_count", slot.files.size()}});
    if (!request.lists_files) continue;
    Json& files = slots.back()["files"] = Json::array();
    for (const auto& [id, bytes, extents] : slot.files) {
      files.push_back({{"id", fmt::format("{:#x}", id)}, {"bytes", bytes}, {"extents", extents}});
    }
  }
  return {{"path", request.path},
          {"version", store.version},
          {"size_bytes", store.size_bytes},
          {"capacity_bytes", store.capacity_bytes},
          {"state", store_state(store)},
          {"owner", store.owner.empty() ? Json() : Json(store.owner)},
          {"slots", slots},
          {"damage", store.damage}};
}

std::string store_text(const StoreRequest& request, const fs::Inspection& store) {
  std::string text = fmt::format("{}: a store with room for {}, {}{}\n", request.path,
                                 format_bytes(store.capacity_bytes), store_state(store),
                                 store.owner.empty() ? "" : " (run " + store.owner + ")");
  for (const auto& slot : store.slots) {
    text += fmt::format("  slot {}: commit {}, {} files, {} used in extents of {}", slot.number,
                        slot.generation, slot.files.size(), format_bytes(slot.used_bytes),
                        format_bytes(slot.extent_bytes));
    text += slot.devices > 1 ? fmt::format(", one of {} stripes\n", slot.devices) : "\n";
    if (!request.lists_files) continue;
    for (const auto& file : slot.files) {
      text += fmt::format("    {:#018x} {:>14} bytes\n", file.id, file.bytes);
    }
  }
  constexpr size_t most_shown = 20;
  for (size_t index = 0; index < std::min(store.damage.size(), most_shown); ++index) {
    text += fmt::format("  damage: {}\n", store.damage[index]);
  }
  if (store.damage.size() > most_shown) {
    text += fmt::format("  and {} more, which --json lists\n", store.damage.size() - most_shown);
  }
  return text;
}

struct StoreAnswer {
  Json object;
  std::string text;
  ExitStatus status = ExitStatus::done;
};

StoreAnswer list_store(const StoreRequest& request) {
  const fs::Inspection store = fs::inspect(request.path, fs::Depth::metadata);
  return {store_json(request, store), store_text(request, store)};
}

StoreAnswer format_store(const StoreRequest& request) {
  fs::format(request.path, {.size_bytes = request.size_bytes, .force = request.force});
  return list_store(request);
}

StoreAnswer check_store(const StoreRequest& request) {
  const fs::Inspection store = fs::inspect(request.path, fs::Depth::extents);
  StoreAnswer answer = {store_json(request, store), store_text(request, store)};
  answer.object["intact"] = store.damage.empty();
  answer.object["checked_bytes"] = store.checked_bytes;
  if (store.damage.empty()) {
    answer.text += fmt::format("Intact: the metadata and {} of extents match their checksums",
                               format_bytes(store.checked_bytes));
  } else {
    answer.text += store.owner.empty() ? "Damaged" : "Damaged: resuming rebuilds what was lost";
    answer.status = ExitStatus::negative;
  }
  return answer;
}

StoreAnswer bench_store(const StoreRequest& request) {
  fs::ThroughputOptions options = {.path = request.path, .bytes = request.size_bytes};
  options.block_bytes = request.block_bytes.value_or(options.block_bytes);
  options.open_files = request.open_files.value_or(options.open_files);
  options.warn = [](const std::string& message) { fmt::print(stderr, "warning: {}\n", message); };
  const fs::Throughput measured = fs::measure_throughput(options);
  const double write_rate = measured.bytes / measured.write_seconds;
  const double read_rate = measured.bytes / measured.read_seconds;
  return {{{"path", request.path},
           {"bytes", measured.bytes},
           {"block_bytes", options.block_bytes},
           {"open_files", options.open_files},
           {"write_bytes_per_second", write_rate},
           {"read_bytes_per_second", read_rate}},
          fmt::format("{}: {} in blocks of {}\n  write {}/s\n  read  {}/s", request.path,
                      format_bytes(measured.bytes), format_bytes(options.block_bytes),
                      format_bytes(write_rate), format_bytes(read_rate))};
}

ExitStatus answer_store_request(const World& world, const StoreRequest& request,
                                StoreAnswer (*work)(const StoreRequest&)) {
  try {
    const StoreAnswer answer = work(request);
    if (request.json) {
      print_json(world, answer.object);
    } else {
      print(world, answer.text);
    }
    return answer.status;
  } catch (const fs::Error& error) {
    if (error.kind() == fs::Error::Kind::refused) refuse("{}", error.what());
    fault("{}", error.what());
  }
}

void declare_store(Command command) {
  const auto request = std::make_shared<StoreRequest>();
  const auto subcommand = [&](const char* name, const char* summary, const char* path_help,
                              StoreAnswer (*work)(const StoreRequest&)) {
    Command inner = command.subcommand(name, summary);
    inner.required("PATH", request->path, path_help)
        .json_flag(request->json)
        .on_one_rank([request, work](const World& world) {
          return answer_store_request(world, *request, work);
        });
    return inner;
  };
  const char* device_help = "A block device or a file";
  subcommand("format", "Make a device or a file into an empty store", device_help, format_store)
      .bytes("--size", request->size_bytes, "Create or resize a file, or use part of a device")
      .flag("--force", request->force, "Erase a file system, other data or an unfinished run")
      .examples("  wagner store format /dev/nvme1n1p2\n  wagner store format a.store --size 16GiB");
  subcommand("list", "Show whose run a store holds, and how full it is", device_help, list_store)
      .flag("--files", request->lists_files, "List every file");
  subcommand("check", "Verify every checksum, changing nothing", device_help, check_store);
  subcommand("bench", "Measure writing and reading", "A free store, or a directory", bench_store)
      .bytes("--size", request->size_bytes, "How much to write and read (default: up to 1GiB)")
      .bytes("--block", request->block_bytes, "The size of a write (default: 1MiB)")
      .number("--open-files", request->open_files, 1, 65536,
              "How many files to append to in turn (default: 1, which is sequential)");
}

const Registration store_command(70, "store", "Manage a store in a file or on a raw partition",
                                 declare_store);

}  // namespace
}  // namespace wagner::cli
