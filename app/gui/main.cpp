#include "app/gui/launch.hpp"

int main(int argc, char** argv) {
    return nearfar::gui::launch(argc, argv);
}
