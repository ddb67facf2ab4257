#pragma once

#include <QColor>

namespace nearfar::viz {

enum class Theme { light, dark };

/// The colours of the theme in use.
struct Ink {
    Theme theme = Theme::light;
    QColor paper, desk, empty, rule, muted, text, accent, good, caution;
    QColor remote; ///< Whatever crosses between nodes, in every view.
    QColor chosen; ///< The selection, in every view.
};

const Ink& ink();
void useTheme(Theme theme);

QColor nodeColour(int node);
/// From the palette of Okabe and Ito.
QColor kindColour(std::size_t kind);
/// Viridis, which is perceptually uniform, from 0 to 1.
QColor scaleColour(double share);
/// From -1, blue, through the colour of an empty cell to 1, orange.
QColor differenceColour(double share);
QColor mixed(const QColor& from, const QColor& to, double share);
QColor faded(QColor colour, double opacity);
QColor readableOn(const QColor& background);

} // namespace nearfar::viz
