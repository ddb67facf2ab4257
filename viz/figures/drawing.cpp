#include "viz/figures/drawing.hpp"

#include <QPainter>

#include <algorithm>
#include <array>
#include <cmath>

namespace nearfar::viz {
namespace {

constexpr double legendLine = 16, markWidth = 14, entryGap = 10;
constexpr int mostLegendLines = 4;

QFont fontOf(const TextStyle& style) {
    QFont font;
    font.setPixelSize(style.size);
    font.setBold(style.bold);
    return font;
}

/// Each entry's box, from a top left corner at the origin.
std::vector<QRectF> flow(const Legend& legend, double width) {
    std::vector<QRectF> boxes;
    QPointF at;
    for (const Legend::Entry& entry : legend.entries) {
        const double own = (entry.mark == Mark::none ? 0 : markWidth) + textWidth(entry.label, smallPrint) + 1;
        if (at.x() > 0 && at.x() + own > width)
            at = {0, at.y() + legendLine};
        if (at.y() >= mostLegendLines * legendLine)
            break;
        boxes.emplace_back(at, QSizeF(std::min(own, width), legendLine));
        at.rx() += own + entryGap;
    }
    return boxes;
}

} // namespace

QColor nodeColour(int node) {
    // No red, which marks what crosses between nodes.
    static constexpr std::array<QRgb, 8> first{0x5149b8, 0x14998a, 0xc2951a, 0xa845a0,
                                               0x5d8f24, 0x3b97d3, 0x8c5f3c, 0x5c6b80};
    if (node < std::ssize(first))
        return first[node];
    const double turn = std::fmod(node * 0.618034, 1.0);
    return QColor::fromHslF(0.07 + 0.8 * turn, node % 2 == 0 ? 0.5 : 0.34, 0.32 + 0.1 * (node % 3)).toRgb();
}

QColor kindColour(std::size_t kind) {
    static constexpr std::array<QRgb, 8> colours{0x009e73, 0x0072b2, 0x56b4e9, 0xcc79a7,
                                                 0xf0e442, 0xe69f00, 0xd55e00, 0x000000};
    return colours[kind % colours.size()];
}

QColor scaleColour(double share) {
    static constexpr std::array<QRgb, 9> stops{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                               0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
    const double at = (share > 0 ? std::min(share, 1.0) : 0) * (stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(at), stops.size() - 2);
    return mixed(stops[below], stops[below + 1], at - below);
}

QColor mixed(const QColor& from, const QColor& to, double share) {
    const auto mix = [share](int a, int b) { return qRound(a + (b - a) * share); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QColor faded(QColor colour, double opacity) {
    colour.setAlphaF(static_cast<float>(opacity));
    return colour;
}

QColor readableOn(const QColor& background) {
    return qGray(background.rgb()) > 140 ? ink::text : ink::paper;
}

double textWidth(const QString& text, const TextStyle& style) {
    return QFontMetricsF(fontOf(style)).horizontalAdvance(text);
}

void drawText(QPainter& painter, const QRectF& box, Qt::Alignment alignment, const QString& text,
              const TextStyle& style) {
    const QFont font = fontOf(style);
    painter.setFont(font);
    painter.setPen(style.colour);
    painter.drawText(box, alignment.toInt() | Qt::TextSingleLine | Qt::TextDontClip,
                     QFontMetricsF(font).elidedText(text, Qt::ElideRight, box.width() + 1));
}

bool drawFitting(QPainter& painter, const QRectF& box, std::initializer_list<QString> wordings,
                 const TextStyle& style) {
    if (box.height() < style.size - 1 || box.width() < style.size / 2.0)
        return false;
    for (const QString& wording : wordings)
        if (textWidth(wording, style) <= box.width()) {
            drawText(painter, box, Qt::AlignCenter, wording, style);
            return true;
        }
    return false;
}

void drawUpright(QPainter& painter, const QRectF& box, std::initializer_list<QString> wordings,
                 const TextStyle& style) {
    painter.save();
    painter.translate(box.bottomLeft());
    painter.rotate(-90);
    drawFitting(painter, {QPointF(), box.size().transposed()}, wordings, style);
    painter.restore();
}

void fillRounded(QPainter& painter, const QRectF& box, double radius, const QColor& colour) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(box, radius, radius);
}

void drawMark(QPainter& painter, const QRectF& box, Mark mark, const QColor& colour) {
    const QPointF centre = box.center();
    const double radius = std::min(box.width(), box.height()) / 2;
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    switch (mark) {
    case Mark::none:
        break;
    case Mark::square:
        painter.setPen(QPen(colour.darker(115), 0.6));
        painter.drawRoundedRect(box, 2, 2);
        break;
    case Mark::line:
    case Mark::dashes:
        painter.setPen(QPen(colour, mark == Mark::line ? 3 : 1.5, mark == Mark::line ? Qt::SolidLine : Qt::DotLine));
        painter.drawLine(QPointF(box.left() + 1, centre.y()), QPointF(box.right() - 1, centre.y()));
        break;
    case Mark::dot:
        painter.drawEllipse(centre, radius, radius);
        break;
    case Mark::ring:
        painter.setPen(QPen(colour, std::min(radius * 0.45, 2.5)));
        painter.setBrush(ink::paper);
        painter.drawEllipse(centre, radius * 0.82, radius * 0.82);
        break;
    case Mark::wedge:
        const std::array corners{box.topLeft(), box.topRight(), QPointF(centre.x(), box.bottom())};
        painter.drawConvexPolygon(corners.data(), corners.size());
    }
}

double Legend::height(double width) const {
    return entries.empty() ? 0 : flow(*this, width).back().bottom();
}

void Legend::draw(QPainter& painter, const QRectF& box) const {
    const std::vector<QRectF> boxes = flow(*this, box.width());
    for (std::size_t index = 0; index < boxes.size(); ++index) {
        const QRectF own = boxes[index].translated(box.left(), box.bottom() - boxes.back().bottom());
        const bool isCutShort = index + 1 == boxes.size() && boxes.size() < entries.size();
        const Entry entry = isCutShort ? Entry{"…", {}, Mark::none} : entries[index];
        drawMark(painter, {own.left(), own.center().y() - 5, 10, 10}, entry.mark, entry.colour);
        drawText(painter, own.adjusted(entry.mark == Mark::none ? 0 : markWidth, 0, 0, 0), flushLeft, entry.label,
                 smallPrint);
    }
}

void drawColourBar(QPainter& painter, const QRectF& box, const QString& low, const QString& middle,
                   const QString& high) {
    QLinearGradient gradient(box.topLeft(), box.topRight());
    for (int stop = 0; stop <= 8; ++stop)
        gradient.setColorAt(stop / 8.0, scaleColour(stop / 8.0));
    painter.fillRect(QRectF(box.left(), box.top() + 2, box.width(), 8), gradient);
    const QRectF labels = box.adjusted(0, 11, 0, 0);
    drawText(painter, labels, flushLeft, low, smallPrint);
    drawFitting(painter, labels.adjusted(box.width() / 3, 0, -box.width() / 3, 0), {middle}, smallPrint);
    drawText(painter, labels, flushRight, high, smallPrint);
}

double roundStep(double least) {
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5})
        if (factor * power >= least)
            return factor * power;
    return 10 * power;
}

Clip::Clip(QPainter& painter, const QRectF& box) : painter_(painter) {
    painter.save();
    painter.setClipRect(box.toAlignedRect(), Qt::IntersectClip);
}

Clip::~Clip() {
    painter_.restore();
}

} // namespace nearfar::viz
