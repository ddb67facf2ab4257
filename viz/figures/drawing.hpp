#pragma once

#include <QColor>
#include <QRectF>
#include <QString>

#include <vector>

class QPainter;

namespace nearfar::viz {

namespace ink {
inline constexpr QColor paper{255, 255, 255};
inline constexpr QColor desk{238, 240, 244};
inline constexpr QColor empty{243, 244, 247};
inline constexpr QColor rule{213, 217, 225};
inline constexpr QColor muted{98, 106, 122};
inline constexpr QColor text{28, 33, 45};
inline constexpr QColor accent{43, 58, 94};
inline constexpr QColor good{18, 122, 72};
inline constexpr QColor caution{146, 88, 0};
inline constexpr QColor remote{214, 32, 58}; ///< Whatever crosses between nodes, in every view.
} // namespace ink

QColor nodeColour(int node);
/// From the palette of Okabe and Ito.
QColor kindColour(std::size_t kind);
/// Viridis, which is perceptually uniform, from 0 to 1.
QColor scaleColour(double share);
QColor mixed(const QColor& from, const QColor& to, double share);
QColor faded(QColor colour, double opacity);
QColor readableOn(const QColor& background);

struct TextStyle {
    QColor colour = ink::text;
    int size = 11;
    bool bold = false;
};
inline constexpr TextStyle smallPrint{ink::muted, 10};
inline constexpr Qt::Alignment flushLeft = Qt::AlignLeft | Qt::AlignVCenter;
inline constexpr Qt::Alignment flushRight = Qt::AlignRight | Qt::AlignVCenter;

double textWidth(const QString& text, const TextStyle& style);
/// One line, shortened with an ellipsis if it must be.
void drawText(QPainter& painter, const QRectF& box, Qt::Alignment alignment, const QString& text,
              const TextStyle& style = {});
/// Centres the first of the wordings that fits the box, and says whether any did.
bool drawFitting(QPainter& painter, const QRectF& box, std::initializer_list<QString> wordings,
                 const TextStyle& style = {});
/// The same, reading from the bottom up.
void drawUpright(QPainter& painter, const QRectF& box, std::initializer_list<QString> wordings, const TextStyle& style);
void fillRounded(QPainter& painter, const QRectF& box, double radius, const QColor& colour);

enum class Mark { none, square, line, dashes, dot, ring, wedge };
void drawMark(QPainter& painter, const QRectF& box, Mark mark, const QColor& colour);

/// Entries that flow over as many lines as they need.
struct Legend {
    struct Entry {
        QString label;
        QColor colour;
        Mark mark = Mark::square;
    };
    std::vector<Entry> entries;

    double height(double width) const;
    /// Along the bottom of the box.
    void draw(QPainter& painter, const QRectF& box) const;
};

inline constexpr double colourBarHeight = 24;
/// The scale's colours, with labels at its start, middle and end.
void drawColourBar(QPainter& painter, const QRectF& box, const QString& low, const QString& middle,
                   const QString& high);

/// The least of 1, 2, 5, 10, 20… (or their tenths) that is at least `least`.
double roundStep(double least);

/// Restores the painter when it goes out of scope.
class Clip {
public:
    Clip(QPainter& painter, const QRectF& box);
    ~Clip();
    Clip(const Clip&) = delete;
    Clip& operator=(const Clip&) = delete;

private:
    QPainter& painter_;
};

} // namespace nearfar::viz
