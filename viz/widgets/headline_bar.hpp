#pragma once

#include "viz/models/exhibit.hpp"

#include <QWidget>

class QGridLayout;
class QLabel;

namespace nearfar::viz {

/// The run's headline, and its warnings under it.
class HeadlineBar : public QWidget {
public:
    HeadlineBar();
    void present(const Shown& shown);

private:
    QLabel *time_, *origin_, *change_, *why_, *warnings_;
    QGridLayout* facts_;
};

} // namespace nearfar::viz
