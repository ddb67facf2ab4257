#pragma once

#include "viz/figures/figure.hpp"
#include "viz/figures/octree_scene.hpp"

namespace nearfar::viz {

/// The particles and one level's boxes in 3D, with the cut between the nodes' parts.
class OctreeFigure : public Figure {
public:
    OctreeFigure();

    QString describe(QPointF at) const override;
    Wish clicked(QPointF at) const override;
    /// Orbits the camera.
    void drag(QPointF by) override;
    void resetView() override;

    void useRenderer(std::unique_ptr<SceneRenderer> renderer) { renderer_ = std::move(renderer); }
    /// Until they are chosen, the colouring and the level follow the run.
    void useColouring(const Colouring& colouring);
    const Colouring& colouring() const;
    void chooseLevel(int level);
    int level() const;
    /// Both from 0 to 1.
    void clip(double share);
    void pullApart(double share);

private:
    struct Orbit {
        float yaw = -28, pitch = 20; ///< In degrees.
    };

    void prepare(const Shown& before) override;
    void draw(QPainter& painter) const override;
    QRectF plot() const override;
    Shot shot() const;
    std::optional<BoxId> boxAt(QPointF at) const;
    void drawAxes(QPainter& painter) const;

    std::unique_ptr<SceneRenderer> renderer_;
    const Colouring* chosenColouring_ = nullptr;
    std::optional<int> chosenLevel_;
    Orbit orbit_;

    float clip_ = 0, apart_ = 0;
    std::optional<OctreeScene> scene_;
};

} // namespace nearfar::viz
