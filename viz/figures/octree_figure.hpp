#pragma once

#include "viz/figures/box_colours.hpp"
#include "viz/figures/figure.hpp"
#include "viz/figures/scene.hpp"

namespace nearfar::viz {

/// The particles and one level's boxes in 3D, with the cut between the nodes' parts.
class OctreeFigure : public Figure {
public:
    OctreeFigure();

    void show(Shown shown) override;
    QString describe(QPointF at) const override;
    /// Orbits the camera.
    void drag(QPointF by) override;
    void resetView() override;

    void useRenderer(std::unique_ptr<SceneRenderer> renderer) { renderer_ = std::move(renderer); }
    /// Until they are chosen, the colouring and the level follow the run.
    void useColouring(const Colouring& colouring);
    const Colouring& colouring() const;
    void chooseLevel(int level);
    int level() const;

private:
    struct Orbit {
        float yaw = -28, pitch = 20; ///< In degrees.
    };

    void draw(QPainter& painter) const override;
    QRectF plot() const override;
    Shot shot() const;
    void buildScene();
    void addBoxes();
    QVector3D inScene(const Point& point) const;
    void drawAxes(QPainter& painter) const;

    std::unique_ptr<SceneRenderer> renderer_;
    const Colouring* chosenColouring_ = nullptr;
    std::optional<int> chosenLevel_;
    Orbit orbit_;

    BoxColours colours_;
    std::vector<BoxId> boxes_;
    std::vector<bool> isAtCut_;
    Scene scene_;
};

} // namespace nearfar::viz
