#pragma once

#include "viz/figures/views.hpp"

#include <QTimer>
#include <QWidget>

namespace nearfar::viz {

/// Puts a figure on the screen, and turns the mouse and the keys into its gestures.
class FigureWidget : public QWidget {
public:
    explicit FigureWidget(const View& view);

    const View& view() const { return view_; }
    Figure& figure() const { return *figure_; }
    void present(const Shown& shown);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    bool handleGesture(QEvent& event);
    bool handleKey(int key);
    void showTooltip(QPoint at);
    void moved();

    const View& view_;
    std::unique_ptr<Figure> figure_;
    QPointF pointer_;
    QTimer settling_;
};

} // namespace nearfar::viz
