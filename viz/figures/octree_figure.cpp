#include "viz/figures/octree_figure.hpp"

#include "viz/figures/wording.hpp"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace nearfar::viz {
namespace {

constexpr float eyeDistance = 4;
constexpr double sideShare = 0.66; ///< Of the plot, that the side of the root cube takes.
/// What software OpenGL draws at about 30 frames a second.
constexpr std::size_t pointsWhileMoving = 20'000, lineEndsWhileMoving = 24 * 700, quadCornersWhileMoving = 4 * 3000;

} // namespace

OctreeFigure::OctreeFigure() : renderer_(std::make_unique<SceneRenderer>()) {}

void OctreeFigure::prepare(const Shown& before) {
    const bool isNew = before.current != shown_.current;
    if (isNew)
        scene_.emplace(shown_.current, OctreeScene::Options{&colouring(), level(), clip_, apart_});
    if (isNew || before.highlight != shown_.highlight)
        scene_->light(shown_.highlight.get());
}

void OctreeFigure::clip(double share) {
    clip_ = static_cast<float>(share);
    recolour();
}

void OctreeFigure::pullApart(double share) {
    apart_ = static_cast<float>(share);
    recolour();
}

void OctreeFigure::useColouring(const Colouring& colouring) {
    chosenColouring_ = &colouring;
    recolour();
}

void OctreeFigure::chooseLevel(int level) {
    chosenLevel_ = level;
    recolour();
}

const Colouring& OctreeFigure::colouring() const {
    return chosenColouring_ ? *chosenColouring_ : defaultColouring(run());
}

int OctreeFigure::level() const {
    return std::min(chosenLevel_.value_or(exhibit().octree.clearestLevel), exhibit().octree.deepestLevel);
}

void OctreeFigure::drag(QPointF by) {
    orbit_.yaw += 0.4F * by.x();
    orbit_.pitch = std::clamp<float>(orbit_.pitch + 0.4F * by.y(), -90, 90);
}

void OctreeFigure::resetView() {
    Figure::resetView();
    orbit_ = {};
}

QRectF OctreeFigure::plot() const {
    const double below = scene_->legend().height(frame().width()) + (scene_->scale().empty() ? 0 : colourBarHeight);
    return frame().adjusted(0, -4, 0, -below);
}

Shot OctreeFigure::shot() const {
    const QRectF area = plot(), whole = content();
    const auto reach =
        static_cast<float>(std::min(whole.width(), whole.height()) * sideShare); // Pixels for the cube's side.
    const QPointF shift = whole.center() - area.center();
    QMatrix4x4 matrix;
    matrix.scale(2 / area.width(), 2 / area.height(), 1);
    matrix.translate(shift.x(), -shift.y());
    matrix.scale(reach, reach, 1);
    constexpr float near = eyeDistance - 1, half = near / eyeDistance;
    matrix.frustum(-half, half, -half, half, near, eyeDistance + 1);
    // Perspective enlarges the near edge, so a tilted cube is shifted away from it.
    matrix.translate(0, 0.1F * std::sin(qDegreesToRadians(2 * orbit_.pitch)), -eyeDistance);
    matrix.rotate(orbit_.pitch - 90, 1, 0, 0);
    matrix.rotate(orbit_.yaw, 0, 0, 1);

    const auto limited = [this](const std::vector<Scene::Vertex>& vertices, std::size_t whileMoving) {
        return std::span(vertices).first(moving_ ? std::min(vertices.size(), whileMoving) : vertices.size());
    };
    const auto points = limited(scene_->geometry().points, pointsWhileMoving);
    const double size = 0.16 * reach * std::pow(x_.length(), 0.3) /
                        std::pow(std::max<double>(std::min(exhibit().octree.samples.size(),
                                                           moving_ ? pointsWhileMoving : OctreeModel::mostParticles),
                                                  200),
                                 0.25) /
                        (1 + apart_ / 2);
    return {.points = points,
            .lines = limited(scene_->geometry().lines, lineEndsWhileMoving),
            .quads = limited(scene_->geometry().quads, quadCornersWhileMoving),
            .matrix = matrix,
            .eyeDistance = eyeDistance,
            .pointSize = static_cast<float>(std::clamp(size, 1.0, 40.0)),
            .box = area};
}

void OctreeFigure::draw(QPainter& painter) const {
    renderer_->draw(painter, shot());
    drawAxes(painter);
    if (run().particles.size() == 0)
        drawText(painter, plot(), Qt::AlignCenter, "No particles", {ink().muted});
    const QRectF all = frame();
    scene_->legend().draw(painter, all.adjusted(0, 0, 0, scene_->scale().empty() ? 0 : -colourBarHeight));
    if (!scene_->scale().empty())
        drawColourBar(painter, {all.left(), all.bottom() - colourBarHeight, all.width(), colourBarHeight},
                      scene_->scale()[0], scene_->scale()[1], scene_->scale()[2]);
}

void OctreeFigure::drawAxes(QPainter& painter) const {
    const Shot view = shot();
    const QPointF origin = view.box.bottomLeft() + QPointF(22, -26), centre = view.project({}).toPointF();
    const double scale = 17 / (sideShare * std::min(content().width(), content().height())) * 100;
    for (int axis = 0; axis < 3; ++axis) {
        QVector3D along;
        along[axis] = 0.01F;
        const QPointF arm = (view.project(along).toPointF() - centre) * scale;
        painter.setPen(QPen(ink().muted, 1));
        painter.drawLine(origin, origin + arm);
        drawText(painter, {origin + arm * 1.35 - QPointF(6, 7), QSizeF(12, 12)}, Qt::AlignCenter, QChar('x' + axis),
                 smallPrint());
    }
    const QString side = QString::number(run().tree.size, 'g', 3) + (run().particles.inAngstromAndE ? " Å" : "");
    drawText(painter, view.box, Qt::AlignRight | Qt::AlignBottom, "side " + side, smallPrint());
}

std::optional<BoxId> OctreeFigure::boxAt(QPointF at) const {
    const Shot view = shot();
    if (!view.box.contains(at))
        return {};
    const QPointF share = shareOfPlot(at);
    const QMatrix4x4 back = view.matrix.inverted();
    const QVector3D origin = back.map(QVector3D(2 * share.x() - 1, 1 - 2 * share.y(), -1));
    const QVector3D direction = back.map(QVector3D(2 * share.x() - 1, 1 - 2 * share.y(), 1)) - origin;
    return scene_->firstBoxOn(origin, direction);
}

Wish OctreeFigure::clicked(QPointF at) const {
    const std::optional<BoxId> box = boxAt(at);
    return box ? selected::Box{*box} : Selection();
}

QString OctreeFigure::describe(QPointF at) const {
    const std::optional<BoxId> box = boxAt(at);
    if (!box)
        return {};
    const BoxId id = *box;
    const Octree& tree = run().tree;
    const OctreeModel& model = exhibit().octree;
    return QString("Box %1, level %2\n%3\nOwned by thread %4 on %5\nIts tasks took %6, the longest on %7%8")
        .arg(QString::number(id), QString::number(tree.boxes[id].level),
             countText(tree.boxes[id].particleCount, "particle"), QString::number(run().boxOwner[id]),
             nodeName(run().machine, model.ownerNode[id]), secondsText(model.seconds[id]),
             nodeName(run().machine, model.runningNode[id]), scene_->isAtCut(id) ? "\nAt the cut between nodes" : "");
}

} // namespace nearfar::viz
