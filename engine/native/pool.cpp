#include "engine/native/pool.hpp"

#include "engine/model/errors.hpp"

#include <fmt/core.h>
#include <numaif.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>

namespace nearfar {

Pool::Pool(std::uint64_t pages, std::uint64_t pageBytes, std::uint64_t alignment)
    : bytes_(pages * pageBytes), pageBytes_(pageBytes), mappedBytes_(bytes_ + alignment),
      mapping_(mmap(nullptr, mappedBytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (mapping_ == MAP_FAILED)
        throw InputError(fmt::format("cannot map {} MiB of memory ({})", bytes_ >> 20, std::strerror(errno)),
                         "use a smaller problem, or give the process more memory");
    const std::uint64_t past = reinterpret_cast<std::uintptr_t>(mapping_) % alignment;
    data_ = static_cast<std::byte*>(mapping_) + (alignment - past) % alignment;
}

Pool::~Pool() {
    munmap(mapping_, mappedBytes_);
}

void Pool::useHugePages(bool wanted) {
    madvise(data_, bytes_, wanted ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

int Pool::bind(int osNode) {
    return setPolicy(MPOL_BIND, {&osNode, 1}, MPOL_MF_MOVE);
}

int Pool::interleave(std::span<const int> osNodes) {
    return setPolicy(MPOL_INTERLEAVE, osNodes, 0);
}

// libnuma's higher-level calls hide a failure, and numa_available() succeeds where a sandbox forbids binding.
int Pool::setPolicy(int mode, std::span<const int> osNodes, unsigned flags) {
    constexpr std::size_t wordBits = sizeof(unsigned long) * CHAR_BIT;
    std::vector<unsigned long> mask(std::ranges::max(osNodes) / wordBits + 1);
    for (const int node : osNodes)
        mask[node / wordBits] |= 1UL << (node % wordBits);
    // The kernel reads one bit fewer than it is told.
    return mbind(data_, bytes_, mode, mask.data(), mask.size() * wordBits + 1, flags) == 0 ? 0 : errno;
}

void Pool::touch(std::uint64_t from, std::uint64_t to) {
    for (std::uint64_t at = (from + pageBytes_ - 1) / pageBytes_ * pageBytes_; at < to; at += pageBytes_)
        data_[at] = std::byte{0};
}

int Pool::locate(std::vector<int>& osNodes) const {
    std::vector<void*> pages(bytes_ / pageBytes_);
    for (std::size_t page = 0; page < pages.size(); ++page) {
        pages[page] = data_ + page * pageBytes_;
        // Some kernels do not report a page that automatic NUMA balancing has unmapped, until it is used again.
        [[maybe_unused]] const std::byte used = *static_cast<const volatile std::byte*>(pages[page]);
    }
    osNodes.resize(pages.size());
    return move_pages(0, pages.size(), pages.data(), nullptr, osNodes.data(), 0) == 0 ? 0 : errno;
}

int probeLocating() {
    return move_pages(0, 0, nullptr, nullptr, nullptr, 0) == 0 ? 0 : errno;
}

} // namespace nearfar
