#pragma once

#include "app/gui/session.hpp"

#include <QMainWindow>
#include <QTimer>

class QLabel;
class QMenu;

namespace nearfar::viz {
class Dashboard;
class HeadlineBar;
} // namespace nearfar::viz

namespace nearfar::gui {

class Controls;

class MainWindow : public QMainWindow {
public:
    explicit MainWindow(Session& session);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QWidget* makeMessageBar();
    void addStatusBar();
    void addMenus();
    void addExportMenu(QMenu& menu);

    void showRun();
    void showState();
    void showMessage(const QString& message);

    /// `key` is the setting that the file is for, or empty for any file.
    void askForFile(const QString& key);
    /// Asks for a name and gives it to `write`.
    void save(const QString& title, const QString& suffix, const std::function<void(const std::string&)>& write);

    Session& session_;
    Controls* controls_;
    viz::HeadlineBar* headline_;
    viz::Dashboard* dashboard_;
    QLabel *message_ = nullptr, *status_ = nullptr;
    QWidget* progress_ = nullptr;
    QTimer patience_; ///< A short run ends before its progress is shown.
    std::vector<QAction*> needingRun_;
};

} // namespace nearfar::gui
