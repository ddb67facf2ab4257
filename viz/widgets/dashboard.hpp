#pragma once

#include "viz/widgets/figure_widget.hpp"

class QAbstractButton;
class QComboBox;
class QHBoxLayout;
class QSpinBox;

namespace nearfar::viz {

/// The octree, the task graph, the timeline and the matrix, each under its title and its options.
class Dashboard : public QWidget {
public:
    struct Panel {
        QWidget* frame;
        FigureWidget* figure;
        QHBoxLayout* options;
        QAbstractButton* enlarge; ///< While it is checked, the panel has all the room.
    };

    Dashboard();

    void present(const Shown& shown);
    const std::vector<Panel>& panels() const { return panels_; }

private:
    Panel addPanel(std::string_view view);
    void addOctreeOptions(const Panel& panel);
    void enlarge(const QWidget* frame, bool large);

    std::vector<Panel> panels_;
    QComboBox* colouring_ = nullptr;
    QSpinBox* level_ = nullptr;
    QAbstractButton* perCore_ = nullptr;
};

} // namespace nearfar::viz
