#include "comm/world.hpp"

#include <sys/ioctl.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <thread>

#include "comm/wait.hpp"

namespace wagner {
namespace {

int environment_count(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? 0 : static_cast<int>(std::strtol(value, nullptr, 10));
}

void all_reduce(std::span<uint64_t> values, MPI_Op operation) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_UINT64_T,
                 operation, MPI_COMM_WORLD, &request);
  wait_politely(request);
}

// Where each rank's bytes lie in one buffer.
struct Slices {
  explicit Slices(std::vector<int> byte_counts) : counts(std::move(byte_counts)) {
    for (const int count : counts) {
      offsets.push_back(static_cast<int>(total));
      total += count;
      if (total > INT_MAX) fault("a collective message passes MPI's limit of 2 GiB");
    }
  }

  std::vector<std::string> cut(const std::string& buffer) const {
    std::vector<std::string> pieces(counts.size());
    for (size_t rank = 0; rank < counts.size(); ++rank) {
      pieces[rank] = buffer.substr(offsets[rank], counts[rank]);
    }
    return pieces;
  }

  std::vector<int> counts;
  std::vector<int> offsets;
  size_t total = 0;
};

void print_error(const std::string& message) {
  std::fprintf(stderr, "wagner: %s\n", message.c_str());
}

// An abort makes the launcher drop what it has not yet passed on.
void let_launcher_read_errors() {
  const Stopwatch waited;
  int unread_bytes = 0;
  do {
    usleep(50'000);
  } while (ioctl(STDERR_FILENO, FIONREAD, &unread_bytes) == 0 && unread_bytes > 0 &&
           waited.seconds() < 1);
}

}  // namespace

struct World::Mpi {
  // Apart from MPI_COMM_WORLD, where other ranks may be waiting in any collective call.
  MPI_Comm for_exit = MPI_COMM_NULL;
};

World::World(Start start) {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  host_ = name.data();
  if (start == Start::alone) return;

  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  mpi_ = std::make_unique<Mpi>();
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
  MPI_Comm_dup(MPI_COMM_WORLD, &mpi_->for_exit);
  if (provided < MPI_THREAD_SERIALIZED) {
    exit(ExitStatus::machine_fault, "this MPI library lacks MPI_THREAD_SERIALIZED; use another");
  }
  const auto hosts = all_gather(host_);
  local_ranks_ = static_cast<int>(std::ranges::count(hosts, host_));
  local_rank_ = static_cast<int>(std::count(hosts.begin(), hosts.begin() + rank_, host_));
}

World::~World() = default;

bool World::was_launched() {
  return std::getenv("PMI_RANK") != nullptr || std::getenv("PMIX_RANK") != nullptr ||
         std::getenv("OMPI_COMM_WORLD_RANK") != nullptr;
}

std::string World::library_version() {
  std::string version(MPI_MAX_LIBRARY_VERSION_STRING, '\0');
  int length = 0;
  MPI_Get_library_version(version.data(), &length);
  version.resize(std::min(version.find_first_of(std::string_view("\n,\0", 3)), version.size()));
  std::ranges::replace(version, '\t', ' ');
  return version;
}

void World::require_one_world() const {
  if (ranks_ > 1) return;
  const int launched =
      std::max(environment_count("PMI_SIZE"), environment_count("OMPI_COMM_WORLD_SIZE"));
  // mpiexec starts its own helpers with srun, so their task count says nothing about ours.
  const bool has_own_size = launched > 0;
  const int copies = has_own_size ? launched : environment_count("SLURM_STEP_NUM_TASKS");
  if (copies <= 1) return;
  const int copy = has_own_size ? std::max(environment_count("PMI_RANK"),
                                           environment_count("OMPI_COMM_WORLD_RANK"))
                                : environment_count("SLURM_PROCID");
  if (copy != 0) {
    // The launcher may kill the first copy as soon as another ends, so let it speak first.
    sleep(1);
    exit(ExitStatus::bad_input, std::nullopt);
  }
  refuse(
      "the launcher started {} separate worlds of one rank each. Start wagner with the mpiexec of "
      "its own MPI library ({}), or with srun --mpi=pmi2 for MPICH and srun --mpi=pmix for Open "
      "MPI",
      copies, library_version());
}

void World::barrier() const {
  max(0);
}

void World::sum(std::span<uint64_t> values) const {
  if (ranks_ > 1) all_reduce(values, MPI_SUM);
}

uint64_t World::min(uint64_t value) const {
  return ~max(~value);
}

uint64_t World::max(uint64_t value) const {
  if (ranks_ == 1) return value;
  // Some MPICH releases compare unsigned integers as signed ones, so make them signed.
  auto shifted = static_cast<int64_t>(value ^ (uint64_t{1} << 63));
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, &shifted, 1, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD, &request);
  wait_politely(request);
  return static_cast<uint64_t>(shifted) ^ (uint64_t{1} << 63);
}

std::string World::broadcast(std::string leaders_bytes) const {
  if (ranks_ == 1) return leaders_bytes;
  return all_gather(is_leader() ? leaders_bytes : std::string()).front();
}

std::vector<std::string> World::all_gather(const std::string& bytes) const {
  if (ranks_ == 1) return {bytes};
  const int count = static_cast<int>(bytes.size());
  std::vector<int> counts(ranks_);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, MPI_COMM_WORLD, &request);
  wait_politely(request);
  const Slices slices(std::move(counts));
  std::string buffer(slices.total, '\0');
  if (slices.total > 0) {
    MPI_Iallgatherv(bytes.data(), count, MPI_BYTE, buffer.data(), slices.counts.data(),
                    slices.offsets.data(), MPI_BYTE, MPI_COMM_WORLD, &request);
    wait_politely(request);
  }
  return slices.cut(buffer);
}

std::vector<std::string> World::all_to_all(const std::vector<std::string>& outgoing) const {
  if (ranks_ == 1) return outgoing;
  std::vector<int> counts;
  std::string sent;
  for (const auto& bytes : outgoing) {
    counts.push_back(static_cast<int>(bytes.size()));
    sent += bytes;
  }
  const Slices sending(counts);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ialltoall(sending.counts.data(), 1, MPI_INT, counts.data(), 1, MPI_INT, MPI_COMM_WORLD,
                &request);
  wait_politely(request);
  const Slices receiving(counts);
  std::string received(receiving.total, '\0');
  MPI_Ialltoallv(sent.data(), sending.counts.data(), sending.offsets.data(), MPI_BYTE,
                 received.data(), receiving.counts.data(), receiving.offsets.data(), MPI_BYTE,
                 MPI_COMM_WORLD, &request);
  wait_politely(request);
  return receiving.cut(received);
}

void World::together(const std::function<void()>& work) const {
  std::string failure;
  try {
    work();
  } catch (...) {
    const Error error = current_error();
    const bool names_rank = ranks_ > 1 && error.status() == ExitStatus::machine_fault;
    failure = static_cast<char>(error.status()) +
              (names_rank ? fmt::format("rank {} on {}: ", rank_, host_) : "") + error.what();
  }
  for (const auto& report : all_gather(failure)) {
    if (!report.empty()) throw Error(static_cast<ExitStatus>(report[0]), report.substr(1));
  }
}

std::string World::on_leader(const std::function<std::string()>& work) const {
  std::string result;
  together([&] {
    if (is_leader()) result = work();
  });
  return broadcast(std::move(result));
}

void World::exit(ExitStatus status, const std::optional<std::string>& message) const {
  std::fflush(nullptr);
  if (!mpi_) {
    if (message) print_error(*message);
    std::_Exit(static_cast<int>(status));
  }
  // The lowest rank with a message, and the highest status.
  std::array<int, 2> verdict{message ? ranks_ - rank_ : 0, static_cast<int>(status)};
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, verdict.data(), 2, MPI_INT, MPI_MAX, mpi_->for_exit, &request);
  // Higher ranks wait longer, so that one message comes out when several ranks fail.
  if (!wait_politely(request, message ? 4.0 + 2.0 * rank_ / ranks_ : INFINITY)) {
    print_error(fmt::format("rank {} on {}: {}", rank_, host_, *message));
    let_launcher_read_errors();
    MPI_Abort(MPI_COMM_WORLD, static_cast<int>(status));
  }
  if (message && verdict[0] == ranks_ - rank_) print_error(*message);
  const int code = verdict[1];

  // MPI_Finalize can hang over TCP. Everything is written by now, so a hang costs only time.
  std::thread([code] {
    sleep(2);
    std::_Exit(code);
  }).detach();
  if (ranks_ > 1) {
    all_to_all(std::vector<std::string>(ranks_, "."));
    usleep(30'000);
  }
  MPI_Finalize();
  std::_Exit(code);
}

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {ExitStatus::machine_fault, "out of memory; free some, or lower --memory"};
  } catch (const std::exception& error) {
    return {ExitStatus::machine_fault, error.what()};
  }
}

}  // namespace wagner
