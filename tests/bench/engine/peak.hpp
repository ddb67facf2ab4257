#pragma once

#include <string>

namespace nearfar::bench {

struct Peak {
    std::string instructions;
    double gflops = 0; ///< Of one core, in double precision.
};

/// Times independent fused multiply-adds in the instruction set that the operators use.
Peak measurePeak();

} // namespace nearfar::bench
