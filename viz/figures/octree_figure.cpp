#include "viz/figures/octree_figure.hpp"

#include "engine/model/random.hpp"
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

Scene::Vertex vertex(const QVector3D& at, const QColor& colour) {
    const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
    return {at, {byte(colour.red()), byte(colour.green()), byte(colour.blue()), byte(colour.alpha())}};
}

/// The corners of a cube's side, in order around it.
std::array<QVector3D, 4> sideOf(const QVector3D& centre, float half, int axis, int direction) {
    std::array<QVector3D, 4> corners;
    for (int corner = 0; corner < 4; ++corner) {
        corners[corner] = centre;
        corners[corner][axis] += half * direction;
        corners[corner][(axis + 1) % 3] += corner < 2 ? half : -half;
        corners[corner][(axis + 2) % 3] += corner == 1 || corner == 2 ? half : -half;
    }
    return corners;
}

void addEdges(Scene& scene, const QVector3D& centre, float half, const QColor& colour) {
    for (int axis = 0; axis < 3; ++axis) {
        const auto low = sideOf(centre, half, axis, -1), high = sideOf(centre, half, axis, 1);
        for (int corner = 0; corner < 4; ++corner)
            scene.lines.insert(scene.lines.end(), {vertex(low[corner], colour), vertex(high[corner], colour)});
    }
}

/// How far along the ray it enters the cube, if it does.
std::optional<float> entry(const QVector3D& origin, const QVector3D& direction, const QVector3D& centre, float half) {
    float enters = 0, leaves = std::numeric_limits<float>::max();
    for (int axis = 0; axis < 3; ++axis) {
        const float one = (centre[axis] - half - origin[axis]) / direction[axis];
        const float other = (centre[axis] + half - origin[axis]) / direction[axis];
        enters = std::max(enters, std::min(one, other));
        leaves = std::min(leaves, std::max(one, other));
    }
    return enters <= leaves ? std::optional(enters) : std::nullopt;
}

float halfSide(const Box& box) {
    return 0.5F / static_cast<float>(1U << box.level);
}

} // namespace

OctreeFigure::OctreeFigure() : renderer_(std::make_unique<SceneRenderer>()) {}

void OctreeFigure::show(Shown shown) {
    Figure::show(std::move(shown));
    buildScene();
}

void OctreeFigure::useColouring(const Colouring& colouring) {
    chosenColouring_ = &colouring;
    if (hasRun())
        buildScene();
}

void OctreeFigure::chooseLevel(int level) {
    chosenLevel_ = level;
    if (hasRun())
        buildScene();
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

QVector3D OctreeFigure::inScene(const Point& point) const {
    const Octree& tree = run().tree;
    const auto along = [&](int axis) {
        return static_cast<float>((point[axis] - tree.corner[axis]) / tree.size - 0.5);
    };
    return {along(0), along(1), along(2)};
}

void OctreeFigure::buildScene() {
    colours_ = colouring().colours(exhibit());
    scene_ = {};
    const Particles& particles = run().particles;
    for (const OctreeModel::Sample& sample : exhibit().octree.samples) {
        const std::uint32_t index = sample.particle;
        scene_.points.push_back(
            vertex(inScene({particles.x[index], particles.y[index], particles.z[index]}),
                   colours_.ofParticle ? colours_.ofParticle(sample) : colours_.ofBox(sample.leaf)));
    }
    addEdges(scene_, {}, 0.5F, faded(ink::muted, 0.6));
    addBoxes();
    if (!scene_.quads.empty())
        colours_.legend.entries.push_back({"cut between nodes", faded(ink::remote, 0.5)});
    if (scene_.points.size() < particles.size())
        colours_.legend.entries.push_back({countText(scene_.points.size(), "particle") + " drawn", {}, Mark::none});
}

void OctreeFigure::addBoxes() {
    const Octree& tree = run().tree;
    boxes_ = boxesAtLevel(tree, level());
    isAtCut_.assign(tree.boxes.size(), false);
    const std::vector<OctreeModel::CutFace> faces = exhibit().octree.cutFaces(tree, boxes_);
    // Where many cuts lie behind each other, each is fainter, or they would hide the particles.
    double area = 0;
    for (const OctreeModel::CutFace& face : faces)
        area += std::pow(2 * halfSide(tree.boxes[face.box]), 2);
    const QColor cut = faded(ink::remote, std::clamp(0.6 / std::max(area, 1e-9), 0.06, 0.42));
    for (const OctreeModel::CutFace& face : faces) {
        isAtCut_[face.box] = isAtCut_[face.neighbour] = true;
        const Box& box = tree.boxes[face.box];
        for (const QVector3D& corner : sideOf(inScene(tree.centreOf(box)), halfSide(box), face.axis, face.direction))
            scene_.quads.push_back(vertex(corner, cut));
    }

    Random random(1);
    for (auto left = static_cast<std::uint32_t>(boxes_.size()); left > 1; --left)
        std::swap(boxes_[left - 1], boxes_[random.below(left)]);
    const double opacity = std::clamp(0.8 / std::cbrt(boxes_.size() + 1.0), 0.04, 0.5);
    for (const BoxId id : boxes_)
        addEdges(scene_, inScene(tree.centreOf(tree.boxes[id])), halfSide(tree.boxes[id]),
                 faded(colours_.ofBox(id), isAtCut_[id] ? std::min(2.2 * opacity, 1.0) : opacity));
}

QRectF OctreeFigure::plot() const {
    const double below = colours_.legend.height(frame().width()) + (colours_.scale.empty() ? 0 : colourBarHeight);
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
    const auto points = limited(scene_.points, pointsWhileMoving);
    const double size =
        0.16 * reach * std::pow(x_.length(), 0.3) / std::pow(std::max<double>(points.size(), 200), 0.25);
    return {.points = points,
            .lines = limited(scene_.lines, lineEndsWhileMoving),
            .quads = limited(scene_.quads, quadCornersWhileMoving),
            .matrix = matrix,
            .eyeDistance = eyeDistance,
            .pointSize = static_cast<float>(std::clamp(size, 1.0, 40.0)),
            .box = area};
}

void OctreeFigure::draw(QPainter& painter) const {
    renderer_->draw(painter, shot());
    drawAxes(painter);
    if (run().particles.size() == 0)
        drawText(painter, plot(), Qt::AlignCenter, "No particles", {ink::muted});
    const QRectF all = frame();
    colours_.legend.draw(painter, all.adjusted(0, 0, 0, colours_.scale.empty() ? 0 : -colourBarHeight));
    if (!colours_.scale.empty())
        drawColourBar(painter, {all.left(), all.bottom() - colourBarHeight, all.width(), colourBarHeight},
                      colours_.scale[0], colours_.scale[1], colours_.scale[2]);
}

void OctreeFigure::drawAxes(QPainter& painter) const {
    const Shot view = shot();
    const QPointF origin = view.box.bottomLeft() + QPointF(22, -26), centre = view.project({}).toPointF();
    const double scale = 17 / (sideShare * std::min(content().width(), content().height())) * 100;
    for (int axis = 0; axis < 3; ++axis) {
        QVector3D along;
        along[axis] = 0.01F;
        const QPointF arm = (view.project(along).toPointF() - centre) * scale;
        painter.setPen(QPen(ink::muted, 1));
        painter.drawLine(origin, origin + arm);
        drawText(painter, {origin + arm * 1.35 - QPointF(6, 7), QSizeF(12, 12)}, Qt::AlignCenter, QChar('x' + axis),
                 smallPrint);
    }
    const QString side = QString::number(run().tree.size, 'g', 3) + (run().particles.inAngstromAndE ? " Å" : "");
    drawText(painter, view.box, Qt::AlignRight | Qt::AlignBottom, "side " + side, smallPrint);
}

QString OctreeFigure::describe(QPointF at) const {
    const Shot view = shot();
    if (!view.box.contains(at))
        return {};
    const QPointF share = shareOfPlot(at);
    const QMatrix4x4 back = view.matrix.inverted();
    const QVector3D origin = back.map(QVector3D(2 * share.x() - 1, 1 - 2 * share.y(), -1));
    const QVector3D direction = back.map(QVector3D(2 * share.x() - 1, 1 - 2 * share.y(), 1)) - origin;
    const Octree& tree = run().tree;
    std::optional<std::pair<float, BoxId>> nearest;
    for (const BoxId id : boxes_)
        if (const auto far = entry(origin, direction, inScene(tree.centreOf(tree.boxes[id])), halfSide(tree.boxes[id])))
            if (!nearest || *far < nearest->first)
                nearest = {*far, id};
    if (!nearest)
        return {};
    const BoxId id = nearest->second;
    const OctreeModel& model = exhibit().octree;
    return QString("Box %1, level %2\n%3\nOwned by thread %4 on %5\nIts tasks took %6, the longest on %7%8")
        .arg(QString::number(id), QString::number(tree.boxes[id].level),
             countText(tree.boxes[id].particleCount, "particle"), QString::number(run().boxOwner[id]),
             nodeName(run().machine, model.ownerNode[id]), secondsText(model.seconds[id]),
             nodeName(run().machine, model.runningNode[id]), isAtCut_[id] ? "\nAt the cut between nodes" : "");
}

} // namespace nearfar::viz
