#pragma once

#include "engine/fmm/kernel.hpp"
#include "engine/fmm/totals.hpp"

namespace nearfar::fmm {

/// The rms error of the forces over their rms, estimated from the direct sum on a sample. The sample depends on the
/// problem alone. It is not finite if the forces are not.
double sampleForceError(const Problem& problem, const FieldKernel& kernel, const Fields& fields, const Totals& totals,
                        const ParallelFor& parallelFor);

} // namespace nearfar::fmm
