#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace nearfar {

/// Anonymous memory that nobody has touched yet. Node numbers are the kernel's; an `int` result is 0 or an errno.
class Pool {
public:
    /// Its address is a multiple of `alignment`, which is a multiple of the page size.
    Pool(std::uint64_t pages, std::uint64_t pageBytes, std::uint64_t alignment);
    ~Pool();
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;

    std::byte* data() const { return data_; }

    /// Says so either way, because a host may be set to use transparent huge pages unasked.
    void useHugePages(bool wanted);
    /// Also moves the pages that exist already.
    int bind(int osNode);
    int interleave(std::span<const int> osNodes);
    /// Brings in the pages that start in this range of offsets.
    void touch(std::uint64_t from, std::uint64_t to);
    /// Gives the node of each page, or a negative number for a page that is not in memory.
    int locate(std::vector<int>& osNodes) const;

private:
    int setPolicy(int mode, std::span<const int> osNodes, unsigned flags);

    std::uint64_t bytes_, pageBytes_, mappedBytes_;
    void* mapping_;
    std::byte* data_ = nullptr;
};

/// 0 if the kernel will say where pages are, or else the errno of its refusal.
int probeLocating();

} // namespace nearfar
