#pragma once

#include "viz/figures/figure.hpp"

namespace nearfar::viz {

struct Legend;

/// A row for each thread with its tasks in time, under the number of threads that are busy.
class TimelineFigure : public Figure {
public:
    void show(Shown shown) override;
    QString describe(QPointF at) const override;
    void zoom(QPointF at, double factor, bool across) override;

    void showSteals(bool shown) { steals_ = shown; }
    /// In nanoseconds.
    std::pair<double, double> visibleTime() const { return {x_.from * axisEnd_, x_.to * axisEnd_}; }

private:
    struct Layout;

    void draw(QPainter& painter) const override;
    QRectF plot() const override;
    Layout layOut() const;
    Legend legend() const;
    bool marksBaseline() const;

    std::vector<float> drawRows(QPainter& painter, const Layout& layout) const;
    void drawWideTasks(QPainter& painter, const Layout& layout, int row) const;
    void drawSteals(QPainter& painter, const Layout& layout) const;
    void drawUtilization(QPainter& painter, const Layout& layout, const std::vector<float>& busy) const;
    void drawSeats(QPainter& painter, const Layout& layout) const;
    void drawAxis(QPainter& painter, const Layout& layout) const;
    void drawBaseline(QPainter& painter, const Layout& layout) const;
    QString describeRow(const TimelineModel::Row& row) const;

    double axisEnd_ = 1;
    bool steals_ = true;
};

} // namespace nearfar::viz
