// Other people's data on a device, as libblkid recognizes it.
#pragma once

#include <string>

#include "fs/device.hpp"

namespace wagner::fs {

// Such as "ext4" or "gpt partition table", joined with commas. Empty if there is none.
std::string find_signatures(const Device& device);

// Erases them all, wherever they are, so that no tool mistakes the store for what it replaced.
// The device must not use direct I/O yet.
void wipe_signatures(const Device& device);

}  // namespace wagner::fs
