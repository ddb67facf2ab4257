#pragma once

#include "viz/figures/figure.hpp"

namespace nearfar::viz {

/// The bytes that each node or core (a column) read from each other (a row).
class MatrixFigure : public Figure {
public:
    QString describe(QPointF at) const override;

    /// Until one is chosen, it is nodes, or cores on a machine with one node.
    void countPer(CountedPer unit);
    CountedPer unit() const;
    void useLogScale(bool logarithmic) { logarithmic_ = logarithmic; }

private:
    struct Layout;

    void draw(QPainter& painter) const override;
    QRectF plot() const override;
    Layout layOut() const;
    const MatrixModel& model() const;
    QString unitName() const { return unit() == CountedPer::node ? "node" : "core"; }
    double shareOfScale(std::uint64_t bytes) const;

    void drawCells(QPainter& painter, const Layout& layout) const;
    void drawCell(QPainter& painter, const QRectF& box, int from, int to) const;
    void drawMargins(QPainter& painter, const Layout& layout, Qt::Orientation side) const;
    void drawScale(QPainter& painter) const;

    std::optional<CountedPer> chosenUnit_;
    bool logarithmic_ = false;
};

} // namespace nearfar::viz
