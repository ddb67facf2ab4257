#include "viz/figures/link_ring.hpp"

#include "viz/figures/drawing.hpp"
#include "viz/figures/wording.hpp"

#include <QPainter>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace nearfar::viz {

LinkRing::LinkRing(const Machine& machine, const MatrixModel& bytes, double seconds, const QRectF& box)
    : machine_(machine), bytes_(bytes), seconds_(std::max(seconds, 1e-9)), box_(box.adjusted(0, 16, 0, 0)),
      count_(static_cast<int>(machine.nodes.size())),
      nodeRadius_(std::min(15.0, 1.25 * std::min(box_.width(), box_.height()) / count_)) {}

QPointF LinkRing::centreOf(int node) const {
    const double radius = std::min(box_.width(), box_.height()) / 2 - nodeRadius_ - 2;
    const double angle = std::numbers::pi * (1 + (2.0 * node + (count_ == 4 ? 0.5 : 0)) / count_);
    return box_.center() + radius * QPointF(std::cos(angle), std::sin(angle));
}

QString LinkRing::loadText(int from, int to) const {
    return percentText(bytes_.at(from, to) / seconds_, 1e9 * machine_.costs.bandwidthGBs[from][to]);
}

void LinkRing::draw(QPainter& painter, const selected::Cell* chosen) const {
    drawFitting(painter, {box_.left(), box_.top() - 16, box_.width(), 14}, {"load on the links"}, smallPrint());
    double most = 1;
    for (int one = 0; one < count_; ++one)
        for (int other = 0; other < one; ++other)
            most = std::max<double>(most, bothWays(one, other));
    constexpr int mostLabelled = 4, mostWithIdleLinks = 8;
    for (int one = 0; one < count_; ++one)
        for (int other = 0; other < one; ++other) {
            const double share = bothWays(one, other) / most;
            const bool isChosen = chosen && chosen->unit == CountedPer::node &&
                                  std::minmax(chosen->from, chosen->to) == std::minmax(one, other);
            if (share == 0 && count_ > mostWithIdleLinks)
                continue;
            const QColor colour = isChosen    ? ink().chosen
                                  : share > 0 ? faded(ink().remote, 0.2 + 0.55 * share)
                                              : ink().rule;
            painter.setPen(QPen(colour, 0.8 + 0.7 * nodeRadius_ * share));
            painter.drawLine(centreOf(one), centreOf(other));
        }
    for (int one = 0; one < count_; ++one) {
        for (int other = 0; count_ <= mostLabelled && other < one; ++other)
            drawTag(painter,
                    QLineF(centreOf(one), centreOf(other)).pointAt(count_ == 4 && one - other == 2 ? 0.32 : 0.5),
                    bytesText(bothWays(one, other) / seconds_) + "/s", box_);
        const QRectF disc(centreOf(one) - QPointF(nodeRadius_, nodeRadius_), QSizeF(2, 2) * nodeRadius_);
        drawMark(painter, disc, Mark::dot, nodeColour(one));
        drawFitting(painter, disc, {QString::number(machine_.nodes[one].osIndex)},
                    {Qt::white, nodeRadius_ > 12 ? 11 : 9});
    }
}

std::optional<selected::Cell> LinkRing::linkAt(QPointF at) const {
    std::optional<selected::Cell> found;
    double nearest = 6;
    for (int one = 0; box_.contains(at) && one < count_; ++one)
        for (int other = 0; other < one; ++other) {
            const QPointF start = centreOf(one), along = centreOf(other) - start;
            const double share = QPointF::dotProduct(at - start, along) / QPointF::dotProduct(along, along);
            const double distance = QLineF(at, start + along * std::clamp(share, 0.0, 1.0)).length();
            if (distance >= nearest || bothWays(one, other) == 0)
                continue;
            nearest = distance;
            const bool outwards = bytes_.at(one, other) >= bytes_.at(other, one);
            found = {CountedPer::node, outwards ? one : other, outwards ? other : one};
        }
    return found;
}

QString LinkRing::describe(const selected::Cell& link) const {
    QString lines = "Between " + nodeName(machine_, link.from) + " and " + nodeName(machine_, link.to);
    for (const auto& [from, to] : {std::pair(link.from, link.to), std::pair(link.to, link.from)})
        lines += QString("\nTo %1: %2, %3 of its %4 GB/s")
                     .arg(nodeName(machine_, to), bytesText(bytes_.at(from, to)), loadText(from, to),
                          QString::number(machine_.costs.bandwidthGBs[from][to], 'g', 3));
    return lines;
}

} // namespace nearfar::viz
