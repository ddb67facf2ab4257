#pragma once

#include "viz/models/shown.hpp"

#include <QString>

namespace nearfar::viz {

/// What a run comes to, in words and a few figures.
struct Headline {
    struct Fact {
        QString name, value, note, explanation;
    };

    explicit Headline(const Shown& shown);

    QString time, origin, originExplanation;
    Comparison::Trend trend = Comparison::Trend::same;
    QString change, why;
    std::vector<Fact> facts;
};

} // namespace nearfar::viz
