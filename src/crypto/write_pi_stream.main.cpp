// A step of the build: writes the part of the pi stream that the program embeds.
#include <cstdio>
#include <fstream>

#include "crypto/pi_stream.hpp"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: write_pi_stream FILE\n", stderr);
    return 2;
  }
  const auto stream = wagner::compute_pi_stream(wagner::embedded_pi_stream_bytes);
  std::ofstream file(argv[1], std::ios::binary);
  file.write(reinterpret_cast<const char*>(stream.data()), std::ssize(stream));
  file.close();
  if (file) return 0;
  std::perror(argv[1]);
  std::remove(argv[1]);
  return 1;
}
