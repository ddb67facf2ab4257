#pragma once

#include "viz/figures/figure.hpp"

namespace nearfar::viz {

struct Legend;

/// The machine's nodes and cores, with the threads on their seats and the share of the data that each node holds.
class MachineFigure : public Figure {
public:
    void show(Shown shown) override;
    QString describe(QPointF at) const override;

private:
    struct Layout;

    void draw(QPainter& painter) const override;
    QRectF plot() const override;
    Layout layOut() const;
    Legend legend() const;
    void drawNode(QPainter& painter, const Layout& layout, int node) const;
    void drawCore(QPainter& painter, const QRectF& box, int core) const;

    std::vector<std::vector<WorkerId>> workersOnCore_;
    std::uint64_t allBytes_ = 0;
};

} // namespace nearfar::viz
