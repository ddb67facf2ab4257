// Vector figures are read back by librsvg and Poppler, and compared with the PNG.

#include "tests/app/gui/launcher.hpp"
#include "tests/support/files.hpp"

#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>

namespace nearfar::gui {
namespace {

using Catch::Contains;

std::string outputOf(const QString& program, const std::vector<std::string>& arguments) {
    const Outcome outcome = launch(arguments, program);
    CAPTURE(outcome.errors);
    REQUIRE(outcome.status == 0);
    return outcome.output;
}

struct Studio : test::ScratchFolder {
    std::vector<std::string> settings{
        "--machine", "pack:2 numa:1 core:2 pu:1", "--count", "400", "--depth", "2", "--order", "3"};

    std::string exported(const std::string& name, std::vector<std::string> arguments) const {
        arguments.insert(arguments.end(), settings.begin(), settings.end());
        arguments.insert(arguments.end(), {"--export", pathOf(name)});
        outputOf("nearfar-gui", arguments);
        return pathOf(name);
    }
};

/// Seen from afar, as a share of how much the first differs from white.
double difference(const std::string& onePath, const std::string& otherPath) {
    const auto blurred = [](const std::string& path) {
        return QImage(QString::fromStdString(path)).scaled(60, 40, {}, Qt::SmoothTransformation);
    };
    const QImage one = blurred(onePath), other = blurred(otherPath);
    double apart = 0, ink = 0;
    for (int y = 0; y < one.height(); ++y)
        for (int x = 0; x < one.width(); ++x) {
            apart += std::abs(qGreen(one.pixel(x, y)) - qGreen(other.pixel(x, y)));
            ink += 255 - qGreen(one.pixel(x, y));
        }
    return apart / ink;
}

/// The patches that hold a dark mark, such as a label, in the first and are blank in the second.
int lostMarks(const std::string& onePath, const std::string& otherPath) {
    const QImage one(QString::fromStdString(onePath)),
        other = QImage(QString::fromStdString(otherPath)).scaled(one.size(), {}, Qt::SmoothTransformation);
    const auto darkest = [](const QImage& image, QRect patch) {
        int least = 255;
        patch &= image.rect();
        for (int y = patch.top(); y <= patch.bottom(); ++y)
            for (int x = patch.left(); x <= patch.right(); ++x)
                least = std::min(least, qGray(image.pixel(x, y)));
        return least;
    };
    int lost = 0;
    for (int y = 0; y < one.height(); y += 20)
        for (int x = 0; x < one.width(); x += 20)
            lost += darkest(one, {x, y, 20, 20}) < 150 && darkest(other, {x - 15, y - 5, 50, 30}) > 230 ? 1 : 0;
    return lost;
}

TEST_CASE_METHOD(Studio, "other programs draw each SVG and PDF like the PNG, and find its text") {
    const std::string view = GENERATE("window", "octree", "graph", "timeline", "matrix", "machine", "why", "sweep");
    CAPTURE(view);
    const std::vector<std::string> order{"--view", view, "--size", "1400x800"};
    const std::string png = exported("a.png", order), svg = exported("a.svg", order), pdf = exported("a.pdf", order);
    CHECK(QImage(QString::fromStdString(png)).size() == QSize(1400, 800));
    outputOf("rsvg-convert", {svg, "-o", pathOf("svg.png")});
    outputOf("pdftoppm", {"-png", "-singlefile", pdf, pathOf("pdf")});
    CHECK(difference(png, pathOf("svg.png")) < 0.25);
    CHECK(difference(png, pathOf("pdf.png")) < 0.25);
    CHECK(lostMarks(png, pathOf("svg.png")) == 0);
    CHECK(lostMarks(png, pathOf("pdf.png")) == 0);
    for (const std::string& text : {test::contentOf(svg), outputOf("pdftotext", {pdf, "-"})})
        CHECK_THAT(text, Contains("Simulated") && Contains("400 particles") && Contains("prefer-local"));
    if (view != "window" && view != "octree")
        CHECK(test::contentOf(svg).find("<image") == std::string::npos);
}

TEST_CASE_METHOD(Studio, "markup in a file's name stays text in an SVG") {
    settings = {"--machine", "haswell-2s", "--input", write("=<b>\"a\"&\x01\n.txt", "0 0 0 1\n1 0 0 -1\n")};
    outputOf("rsvg-convert", {exported("a.svg", {"--view", "timeline"}), "-f", "pdf", "-o", pathOf("a.pdf")});
    CHECK_THAT(outputOf("pdftotext", {pathOf("a.pdf"), "-"}), Contains("=<b>\"a\"&"));
}

TEST_CASE_METHOD(Studio, "the matrix and the sweep as CSV hold what the command line prints") {
    std::vector<std::string> run = settings;
    run.insert(run.begin(), {"run", "--json"});
    const QJsonDocument report = QJsonDocument::fromJson(outputOf("nearfar", run).c_str());
    const auto bytes = [&](int from, int to) { return std::to_string(report["node_bytes"][from][to].toInteger()); };
    CHECK_THAT(
        test::contentOf(exported("matrix.csv", {"--view", "matrix"})),
        Catch::EndsWith("\n0," + bytes(0, 0) + ',' + bytes(0, 1) + "\n1," + bytes(1, 0) + ',' + bytes(1, 1) + '\n'));
    const std::string sweep = test::contentOf(exported("sweep.csv", {"--view", "sweep"}));
    CHECK(std::ranges::count(sweep, '\n') == 1 + 4 * 4);
    CHECK_THAT(
        sweep,
        Contains(
            QString::number(report["seconds"]["run"].toDouble(), 'g', QLocale::FloatingPointShortest).toStdString()));
}

TEST_CASE_METHOD(Studio, "a German locale changes nothing in the window") {
    outputOf("localedef", {"-i", "de_DE", "-f", "UTF-8", pathOf("de_DE.UTF-8")});
    const auto inGerman = [&](std::vector<std::string> words) {
        words.insert(words.begin(), {"LOCPATH=" + pathOf(""), "LC_ALL=de_DE.UTF-8"});
        return outputOf("env", words);
    };
    REQUIRE(inGerman({"printf", "%.1f", "1"}) == "1,0");
    settings = {"--machine", "haswell-2s", "--tolerance",
                "0.001",     "--input",    write("ions.txt", "0 0 0.5 1.5\n1.25 0 0 -1\n")};
    std::vector<std::string> words = settings;
    words.insert(words.begin(), {NEARFAR_PROGRAMS "/nearfar-gui", "--export", pathOf("german.png")});
    inGerman(words);
    CHECK(QImage(QString::fromStdString(pathOf("german.png"))) ==
          QImage(QString::fromStdString(exported("a.png", {}))));
}

} // namespace
} // namespace nearfar::gui
