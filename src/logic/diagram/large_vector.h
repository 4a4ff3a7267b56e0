#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <new>
#include <vector>

namespace interlock {

// Asks for huge pages once a block is large. Diagrams are read all over, and with small pages much of their time goes
// to page faults and to translating addresses.
template <class T>
struct HugePageAllocator {
  using value_type = T;
  static constexpr std::size_t kPage = std::size_t{2} << 20;

  HugePageAllocator() = default;
  template <class Other>
  explicit HugePageAllocator(const HugePageAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    if (!is_large(count)) return std::allocator<T>().allocate(count);
    void* block = ::operator new(in_pages(count), std::align_val_t{kPage});
    ::madvise(block, in_pages(count), MADV_HUGEPAGE);
    return static_cast<T*>(block);
  }

  void deallocate(T* block, std::size_t count) {
    if (!is_large(count)) return std::allocator<T>().deallocate(block, count);
    ::operator delete(block, std::align_val_t{kPage});
  }

  static bool is_large(std::size_t count) { return count * sizeof(T) >= kPage / 2; }
  static std::size_t in_pages(std::size_t count) { return (count * sizeof(T) + kPage - 1) / kPage * kPage; }

  bool operator==(const HugePageAllocator&) const = default;
};

template <class T>
using LargeVector = std::vector<T, HugePageAllocator<T>>;

}  // namespace interlock
