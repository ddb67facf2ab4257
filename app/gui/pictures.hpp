#pragma once

#include "viz/figures/views.hpp"

class QWidget;

namespace nearfar::gui {

/// An InputError unless a picture can be written there. Call it before long work.
void checkPicturePath(const std::string& path);

void exportView(const std::string& path, const viz::View& view, viz::Figure& figure, const Run& run);
void exportWindow(const std::string& path, QWidget& window);

} // namespace nearfar::gui
