// Machines that lack something. Each test restricts a child process, as a container would.
#include <fcntl.h>
#include <gtest/gtest.h>
#include <linux/filter.h>
#include <linux/magic.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/vfs.h>

#include "base/descriptor.hpp"
#include "fixture.hpp"

namespace wagner::fs {
namespace {

// Makes a system call fail in this process: always, or for one value of its second argument.
void forbid(uint32_t call, int code, std::optional<uint32_t> argument = {}) {
  const uint8_t skip_other_arguments = argument ? 1 : 0;
  std::array<sock_filter, 6> filter = {{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[1])),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, argument.value_or(0), 0, skip_other_arguments),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | code),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog program = {filter.size(), filter.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

class Fallback : public testing::Test {
 protected:
  void SetUp() override {
    // With seccomp to be had, the only complaint is about the missing program.
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, nullptr) != 0 && errno != EFAULT) {
      GTEST_SKIP() << "this kernel has no seccomp filters";
    }
    const auto probe = scratch_.write("probe", std::string(superblocks_bytes, '\0'));
    if (!Device(probe, Device::Access::read).try_direct_io().empty()) {
      GTEST_SKIP() << "the temporary directory has no direct I/O to take away";
    }
  }

  // Prints the warnings, and exits with 0 if the data comes back. Two paths, yet one warning.
  [[noreturn]] void round_trip_without(uint32_t call, int code,
                                       std::optional<uint32_t> argument = {}) const {
    forbid(call, code, argument);
    StoreOptions options = small_options({scratch_.path() / "a", scratch_.path() / "b"});
    options.warn = [](const std::string& warning) { fmt::print(stderr, "<{}>", warning); };
    Random random(4);
    const std::string text = random_text(random, 500'000);
    Store store(options);
    append_text(store, 1, text);
    store.commit("");
    const bool is_intact = read_text(store, 1) == text;
    store.discard();
    std::_Exit(is_intact ? 0 : 1);
  }

  test::Scratch scratch_;
};

TEST_F(Fallback, WhereIoUringIsForbidden) {
  for (const uint32_t call : {SYS_io_uring_setup, SYS_io_uring_enter}) {
    EXPECT_EXIT(round_trip_without(call, EPERM), testing::ExitedWithCode(0),
                "^<io_uring is not available: [^<]*; using pread and pwrite>$");
  }
}

TEST_F(Fallback, WhereDirectIoIsRefused) {
  EXPECT_EXIT(round_trip_without(SYS_fcntl, EINVAL, F_SETFL), testing::ExitedWithCode(0),
              "^<direct I/O .* Invalid argument; using buffered I/O>$");
}

TEST_F(Fallback, WhereSpaceCannotBeReserved) {
  EXPECT_EXIT(round_trip_without(SYS_fallocate, EOPNOTSUPP), testing::ExitedWithCode(0),
              "cannot reserve space");
}

TEST_F(Fallback, WhereThereAreNoLocks) {
  EXPECT_EXIT(round_trip_without(SYS_fcntl, ENOLCK, F_OFD_SETLK), testing::ExitedWithCode(0),
              "has no locks");
}

uint64_t cached_bytes(const std::filesystem::path& path) {
  const uint64_t bytes = std::filesystem::file_size(path);
  const uint64_t memory_page_bytes = getpagesize();
  const Descriptor file(open(path.c_str(), O_RDONLY));
  void* mapping = mmap(nullptr, bytes, PROT_READ, MAP_SHARED, file.get(), 0);
  std::vector<unsigned char> pages(divide_up(bytes, memory_page_bytes));
  EXPECT_EQ(mincore(mapping, bytes, pages.data()), 0);
  munmap(mapping, bytes);
  return memory_page_bytes * std::ranges::count_if(pages, [](int state) { return state & 1; });
}

TEST(BufferedIo, LeavesThePageCacheEmpty) {
  const test::Scratch scratch;
  struct statfs system = {};
  statfs(scratch.path().c_str(), &system);
  if (system.f_type == TMPFS_MAGIC) GTEST_SKIP() << "the temporary directory is in memory";
  const Switch buffered("WAGNER_NO_DIRECT_IO");
  const auto path = scratch.path() / "store";
  Store store({.paths = {path}, .capacity_bytes = 16 * MiB});
  for (int turn = 0; turn < 120; ++turn) append_text(store, turn % 4, std::string(100'000, 'a'));
  store.flush();
  EXPECT_LT(cached_bytes(path), MiB);
  read_all(store);
  EXPECT_LT(cached_bytes(path), MiB);
  load_image(path);
  EXPECT_GT(cached_bytes(path), 8 * MiB) << "the measurement sees ordinary reads";
}

}  // namespace
}  // namespace wagner::fs
