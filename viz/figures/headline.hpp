#pragma once

#include "viz/models/exhibit.hpp"

#include <QString>

namespace nearfar::viz {

/// What a run comes to, in words and a few figures.
struct Headline {
    enum class Trend { none, faster, slower };
    struct Fact {
        QString name, value, note, explanation;
    };

    explicit Headline(const Shown& shown);

    QString time, origin, originExplanation;
    Trend trend = Trend::none;
    QString change, why;
    std::vector<Fact> facts;
};

/// Whether the two runs' times can be compared: the same sums, and both measured or both simulated.
bool isSameProblem(const Run& one, const Run& other);

} // namespace nearfar::viz
