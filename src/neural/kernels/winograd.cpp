#include "neural/kernels/winograd.h"

#include <array>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "neural/kernels/winograd.cpp"
#include <hwy/foreach_target.h>

#include "neural/kernels/panel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace interlock::kernels::HWY_NAMESPACE {

template <std::size_t kRows, std::size_t kColumns>
using Table = std::array<std::array<float, kColumns>, kRows>;

// A tile of 4 by 4 outputs is kOutput[ kInput[its 6 by 6 inputs] * kKernel[the weight] ], where T[x] is T x T'.
inline constexpr Table<6, 6> kInput{{{4, 0, -5, 0, 1, 0},
                                     {0, -4, -4, 1, 1, 0},
                                     {0, 4, -4, -1, 1, 0},
                                     {0, -2, -1, 2, 1, 0},
                                     {0, 2, -1, -2, 1, 0},
                                     {0, 4, 0, -5, 0, 1}}};
inline constexpr Table<6, 3> kKernel{{{1.0F / 4, 0, 0},
                                      {-1.0F / 6, -1.0F / 6, -1.0F / 6},
                                      {-1.0F / 6, 1.0F / 6, -1.0F / 6},
                                      {1.0F / 24, 1.0F / 12, 1.0F / 6},
                                      {1.0F / 24, -1.0F / 12, 1.0F / 6},
                                      {0, 0, 1}}};
inline constexpr Table<4, 6> kOutput{
    {{1, 1, 1, 1, 1, 0}, {0, 1, -1, 2, -2, 0}, {0, 1, 1, 4, 4, 0}, {0, 1, -1, 8, -8, 1}}};
inline constexpr std::int64_t kPoints = 36;

template <std::size_t kRows, std::size_t kColumns>
constexpr Table<kColumns, kRows> turned(const Table<kRows, kColumns>& table) {
  Table<kColumns, kRows> result{};
  for (std::size_t i = 0; i < kRows * kColumns; ++i)
    result[i % kColumns][i / kColumns] = table[i / kColumns][i % kColumns];
  return result;
}

// A row of the table times the vectors that `item` gives. Unrolled, its zeros and ones cost nothing.
template <auto kTable>
HWY_INLINE Vector combine(std::size_t row, const auto& item) {
  Vector sum = all(-0.0F);  // Adding to this changes nothing, so the compiler drops it.
#pragma GCC unroll 6
  for (std::size_t i = 0; i < kTable[0].size(); ++i) {
    if (kTable[row][i] != 0) sum += all(kTable[row][i]) * item(i);
  }
  return sum;
}

// to = T[from], on squares of places that each hold a block of planes.
template <auto kTable>
HWY_NOINLINE HWY_FLATTEN void transform(const float* const* from, float* const* to) {
  constexpr std::size_t kTo = kTable.size();
  constexpr std::size_t kFrom = kTable[0].size();
  for (std::int64_t lane = 0; lane < kPlaneBlock; lane += kLanes) {
    Vector half[kTo][kFrom];
#pragma GCC unroll 36
    for (std::size_t i = 0; i < kTo * kFrom; ++i) {
      half[i % kTo][i / kTo] = combine<kTable>(
          i % kTo, [&](std::size_t k) HWY_ATTR { return hn::LoadU(kFloat, from[k * kFrom + i / kTo] + lane); });
    }
#pragma GCC unroll 36
    for (std::size_t i = 0; i < kTo * kTo; ++i) {
      hn::StoreU(combine<kTable>(i % kTo, [&](std::size_t k) HWY_ATTR { return half[i / kTo][k]; }), kFloat,
                 to[i] + lane);
    }
  }
}

using Places = std::array<float*, kPoints>;

// For each of the 36 points, some panels that are one block of planes wide.
class Spectrum {
 public:
  Spectrum(std::int64_t blocks, std::int64_t rows) : blocks_(blocks) {
    for (std::int64_t i = 0; i < kPoints * blocks; ++i) panels_.emplace_back(rows, kPlaneBlock);
  }

  std::int64_t blocks() const { return blocks_; }
  const Panel& operator()(std::int64_t point, std::int64_t block) const { return panels_[point * blocks_ + block]; }

  Places places(std::int64_t block, std::int64_t row) const {
    Places result;
    for (std::int64_t point = 0; point < kPoints; ++point) result[point] = (*this)(point, block).row(row);
    return result;
  }

 private:
  std::int64_t blocks_;
  std::vector<Panel> panels_;
};

// Some tiles of the pictures, few enough for their spectra to stay in the cache.
struct Band {
  static constexpr std::int64_t kTiles = 32 * kPatchRows;

  static std::int64_t tiles_of(const Pictures& x) { return x.count * divide_up(x.height, 4) * divide_up(x.width, 4); }

  // Calls `body` with the places of each tile, widened by `margin`, and with those of its spectrum.
  // A place outside the picture holds zeros, and what is written there is lost.
  void each(const Pictures& x, int margin, const Spectrum& spectrum, const auto& body) const {
    const std::int64_t across = divide_up(x.width, 4);
    const std::int64_t down = divide_up(x.height, 4);
    const int side = 4 + 2 * margin;
    parallel_for(divide_up(size, kPatchRows), [&](std::int64_t patch) {
      std::array<float, kPlaneBlock> outside{};
      for (std::int64_t row = patch * kPatchRows; row < std::min(size, (patch + 1) * kPatchRows); ++row) {
        const std::int64_t tile = first + row;
        float* picture = x.data + tile / (down * across) * x.height * x.width * x.planes;
        const std::int64_t top = tile / across % down * 4 - margin;
        const std::int64_t left = tile % across * 4 - margin;
        for (std::int64_t block = 0; block < spectrum.blocks(); ++block) {
          Places places;
          float** next = places.data();
          for (std::int64_t i = top; i < top + side; ++i) {
            for (std::int64_t j = left; j < left + side; ++j) {
              const bool is_inside = i >= 0 && i < x.height && j >= 0 && j < x.width;
              *next++ = is_inside ? picture + (i * x.width + j) * x.planes + block * kPlaneBlock : outside.data();
            }
          }
          body(places.data(), spectrum.places(block, row).data());
        }
      }
    });
  }

  std::int64_t first;
  std::int64_t size;
};

// The same for each input plane and block of output planes of a weight, as if the kernels were tiles.
void each_kernel(float* weight, std::int64_t inputs, std::int64_t outputs, const Spectrum& spectrum, const auto& body) {
  const std::int64_t blocks = outputs / kPlaneBlock;
  parallel_for(spectrum.blocks(), [&](std::int64_t pair) {
    for (std::int64_t row = 0; row < kPlaneBlock; ++row) {
      Places places;
      for (std::int64_t i = 0; i < 9; ++i)
        places[i] = weight + (i * inputs + pair / blocks * kPlaneBlock + row) * outputs + pair % blocks * kPlaneBlock;
      body(places.data(), spectrum.places(pair, row).data());
    }
  });
}

void forward(const Pictures& x, const float* weight, const Pictures& out) {
  const Spectrum inputs(x.planes / kPlaneBlock, Band::kTiles);
  const Spectrum outputs(out.planes / kPlaneBlock, Band::kTiles);
  const Spectrum kernels(inputs.blocks() * outputs.blocks(), kPlaneBlock);
  each_kernel(const_cast<float*>(weight), x.planes, out.planes, kernels, transform<kKernel>);
  for (std::int64_t first = 0; first < Band::tiles_of(x); first += Band::kTiles) {
    const Band band{first, std::min(Band::kTiles, Band::tiles_of(x) - first)};
    band.each(x, 1, inputs, transform<kInput>);
    parallel_for(kPoints, [&](std::int64_t point) {
      for (std::int64_t to = 0; to < outputs.blocks(); ++to) {
        for (std::int64_t from = 0; from < inputs.blocks(); ++from) {
          (from == 0 ? multiply<Sum::replace> : multiply<Sum::add>)(inputs(point, from).from_row(0),
                                                                    kernels(point, from * outputs.blocks() + to), 0,
                                                                    band.size, kPlaneBlock, outputs(point, to));
        }
      }
    });
    band.each(out, 0, outputs, [](float* const* tile, float* const* spectrum) { transform<kOutput>(spectrum, tile); });
  }
}

void backward(const Pictures& x, const Pictures& d_out, float* d_weight) {
  const Spectrum inputs(x.planes / kPlaneBlock, Band::kTiles);
  const Spectrum outputs(d_out.planes / kPlaneBlock, Band::kTiles);
  const Spectrum kernels(inputs.blocks() * outputs.blocks(), kPlaneBlock);
  for (std::int64_t first = 0; first < Band::tiles_of(x); first += Band::kTiles) {
    const Band band{first, std::min(Band::kTiles, Band::tiles_of(x) - first)};
    band.each(x, 1, inputs, transform<kInput>);
    band.each(d_out, 0, outputs, transform<turned(kOutput)>);
    parallel_for(kPoints, [&](std::int64_t point) {
      for (std::int64_t pair = 0; pair < kernels.blocks(); ++pair) {
        multiply<Sum::add>(inputs(point, pair / outputs.blocks()).transposed(), outputs(point, pair % outputs.blocks()),
                           0, kPlaneBlock, band.size, kernels(point, pair));
      }
    });
  }
  each_kernel(d_weight, x.planes, d_out.planes, kernels,
              [](float* const* kernel, float* const* spectrum) { transform<turned(kKernel)>(spectrum, kernel); });
}

}  // namespace interlock::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace interlock::kernels {
namespace {

HWY_EXPORT(forward);
HWY_EXPORT(backward);

}  // namespace

void convolve(const Pictures& x, ConstFloats weight, const Pictures& out) {
  HWY_DYNAMIC_DISPATCH(forward)(x, weight.data(), out);
}

void convolve_backward(const Pictures& x, const Pictures& d_out, Floats d_weight) {
  HWY_DYNAMIC_DISPATCH(backward)(x, d_out, d_weight.data());
}

}  // namespace interlock::kernels
#endif
