#include "app/gui/pictures.hpp"

#include "engine/formats/files.hpp"

#include <QBuffer>
#include <QPainter>
#include <QWidget>

#include <functional>

namespace nearfar::gui {
namespace {

void writePicture(const std::string& path, QSize size, const std::function<void(QPainter&)>& paint) {
    constexpr int density = 2; // Sharp on a projector and in print.
    checkPicturePath(path);
    QImage image(size * density, QImage::Format_RGB32);
    image.setDevicePixelRatio(density);
    {
        QPainter painter(&image);
        paint(painter);
    }
    QBuffer png;
    if (!image.save(&png, "PNG"))
        throw std::runtime_error("the picture could not be encoded");
    writeFile(path, png.data().toStdString());
}

} // namespace

void checkPicturePath(const std::string& path) {
    if (!QString::fromStdString(path).endsWith(".png", Qt::CaseInsensitive))
        throw InputError(path, 0, "unknown picture format", "give a name that ends in .png");
    checkWritable(path);
}

void exportView(const std::string& path, const viz::View& view, viz::Figure& figure, const Run& run) {
    writePicture(path, view.sheetSize, [&](QPainter& painter) { viz::paintSheet(painter, view, figure, run); });
}

void exportWindow(const std::string& path, QWidget& window) {
    writePicture(path, window.size(), [&](QPainter& painter) { window.render(&painter); });
}

} // namespace nearfar::gui
