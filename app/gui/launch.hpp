#pragma once

namespace nearfar::gui {

/// All that `nearfar-gui` does. Gives the exit status.
int launch(int argc, char** argv);

} // namespace nearfar::gui
