#include "engine/formats/particle_file.hpp"
#include "engine/model/random.hpp"
#include "tests/support/files.hpp"
#include "tests/support/refusal.hpp"

#include <catch2/catch.hpp>

#include <cmath>
#include <numeric>

namespace nearfar {
namespace {

using Catch::Contains;
using Cases = std::vector<std::pair<std::string, std::string>>;

Particles parse(std::string_view text, const Scenario& scenario = {.input = "ions.csv"}) {
    Warnings warnings;
    return parseParticles(text, scenario, warnings);
}

Warnings warningsOf(std::string_view text, const Scenario& scenario) {
    Warnings warnings;
    parseParticles(text, scenario, warnings);
    return warnings;
}

void checkRefusals(const std::string& name, const Cases& cases) {
    for (const auto& refused : cases) {
        CAPTURE(refused.first);
        CHECK_THAT(test::refusalOf([&] { parse(refused.first, {.input = name}); }),
                   Catch::StartsWith(name) && Contains(refused.second));
    }
}

double directEnergy(const Particles& particles) {
    const double *x = particles.x.data(), *y = particles.y.data(), *z = particles.z.data(), *q = particles.q.data();
    double energy = 0;
    for (std::size_t i = 0; i < particles.size(); ++i)
        for (std::size_t j = 0; j < i; ++j) {
            const double dx = x[i] - x[j], dy = y[i] - y[j], dz = z[i] - z[j];
            if (const double square = dx * dx + dy * dy + dz * dz; square > 0)
                energy += q[i] * q[j] / std::sqrt(square);
        }
    return energy;
}

TEST_CASE("real PQR files and tables give their known figures, and other formats are refused") {
    const std::string folder = GENERATE("particles", "cases");
    for (const auto& row : test::expectedRows(folder)) {
        const std::filesystem::path path = test::dataPath(folder) / row.at("file");
        CAPTURE(path);
        Warnings warnings;
        const auto read = [&] { return readParticles({.input = path}, warnings); };
        const std::string type = path.extension();
        if (type != ".pqr" && type != ".txt" && type != ".csv" && type != ".dat") {
            CHECK_THAT(test::refusalOf(read), Catch::Matches(".*: .*(LAMMPS|MOL2|PDB|XYZ|gzip).*"));
        } else if (row.at("outcome") == "refuse") {
            CHECK_THAT(test::refusalOf(read), Contains(row.at("message_has")));
        } else {
            const Particles particles = read();
            CHECK(particles.size() == std::stoul(row.at("particles")));
            CHECK(std::reduce(particles.q.begin(), particles.q.end()) ==
                  Approx(std::stod(row.at("total_charge"))).margin(1e-9).epsilon(0));
            CHECK(directEnergy(particles) == Approx(std::stod(row.at("energy"))).epsilon(1e-10));
            CHECK(particles.inAngstromAndE == (type == ".pqr"));
            CHECK(warnings.empty());
        }
    }
}

TEST_CASE("a table reads the same however it was saved") {
    const Particles expected{.x = {1.5, 4}, .y = {-2, 5}, .z = {3, 6000}, .q = {0.25, -1}};
    for (const char* text : {
             "1.5 -2 3 0.25\n4 5 6000 -1",
             "  1.5\t-2  3 \t .25\r\n\r\n+4\t\t5 6e3 -1.\r\n",
             "1.5\t-2\t3\t0.25\r4\t\t5\t6000\t-1\r",
             "\xef\xbb\xbfx,y,z,q\n1.5, -2, 3, 0.25,\n,,,\n4,5,6000,-1\n",
             "sep=;\nX;Y;Z;Q\n1,5;-2;3;0,25\n4;5;6,0E+03;-1\n",
             "1,5 -2 3 0,25\n4 5 6000 -1\n",
             "x|y|z|q\n1.5|-2|3|0.25\n4|5|6000|-1\n",
             "\"x\",\"y\",\"z\",\"q\"\n\"1,5\",\"-2\",\"3\",\"0,25\"\n\"4\",\"5\",\"6000\",\"-1\"\n",
             "Run 7,,\n,,\nname,Charge (e),Z [nm],pos_x,y/nm\n\"Na, \"\"a\"\"\",0.25,3,1.5,-2\n,-1,6000,4,5\n",
             "atom name\tx\ty\tz\tq\tnote\nNa 1\t1.5\t-2\t3\t0.25\n\t4\t5\t6000\t-1\tlast one\n",
             "x (nm) y (nm) z (nm) q (e)\n1.5 -2 3 0.25\n4 5 6000 -1\n",
             "x,y,z,q\nnm,nm,nm,e\n1.5,-2,3,0.25\n4,5,6000,-1\n",
             "# q x y z\n0.25 1.5 -2 3 # first\n% note\n-1 4 5 6000\n",
             "# columns: q, x, y, z\n0.25,1.5,-2,3 # first\n-1,4,5,6000\n",
             "Cluster of the year 2024\n1.5D+00 \u22122 3d0 2.5D-01\n4 5 6.0D+03 -1\n",
         }) {
        CAPTURE(text);
        CHECK(parse(text) == expected);
    }
}

TEST_CASE("a faulty or ambiguous table is refused with its line and cause") {
    checkRefusals("ions.csv", {{"", "empty"},
                               {"x,y,z,q\n", "empty"},
                               {"x,y,z,q\n1,2,3,4\n\n1,NaN,3,4\n", "line 4: y is not a number"},
                               {"x,y,z,q\n1,2,inf,4\n", "line 2: z is not a finite number"},
                               {"abc 2 3 4\n1 2 3 4\n", "line 1: x is not a number"},
                               {"x,y,z,q\n1,2,3,4\n#N/A,2,3,4\n", "line 3: x is not a number"},
                               {"x,y,z,q\n1,,3,4\n", "line 2: y is missing"},
                               {"1 2 3 4\n1 2 3\n", "line 2: the row has 3 values for 4 columns"},
                               {"x,y,z,q\n1,5,2,5,3,5,1\n", "line 2: the row has 7 values"},
                               {"1.5;2;3;4\n1,234;2;3;4\n", "line 2: x is '1,234', but line 1 has '.'"},
                               {"id,x,y,z,q\n1,1,2,3,4\nTotal,1,2,3,4\n", "line 3: the row 'Total' sums up"},
                               {"x,y,z,q,note\n1,2,3,4,\"a\n5,6,7,8,b\"\n", "line 2: a quoted cell"},
                               {"7 1 2 3 4\n", "5 columns and no header"},
                               {"charge,a,b,c\n1,2,3,4\n", "line 1: the header does not name"},
                               {"x,y,z,q,x\n1,2,3,4,5\n", "two columns are named x"},
                               {"x,y,z,mass\n1,2,3,4\n", "--charge"},
                               {"1 2 3\n", "--charge"},
                               {"1\nwater\n8 0 0 0\n", "XYZ"},
                               {std::string("x\0,\0", 4), "UTF-8"}});
}

TEST_CASE("--charge serves a table without charges, and says so when it replaces some") {
    const Scenario scenario{.input = "stars", .charge = -2};
    CHECK(parse("1 2 3\n", scenario).q == std::vector{-2.0});
    CHECK(warningsOf("1 2 3\n", scenario).empty());
    CHECK(parse("1 2 3 4\n", scenario).q == std::vector{-2.0});
    CHECK_THAT(warningsOf("1 2 3 4\n", scenario).at(0), Contains("replaces"));
    CHECK_THAT(warningsOf("a b c d\n1 2 3 4\n", {.input = "stars"}).at(0), Contains("in the order x y z q"));
}

TEST_CASE("a PQR atom reads the same in columns or between blanks") {
    const Particles expected{.x = {-101.5}, .y = {-102.25}, .z = {1003}, .q = {-0.5}, .inAngstromAndE = true};
    for (const char* text : {
             "ATOM      1  N   MET     1    -101.500-102.2501003.000 -0.5000 1.8240\n",
             "HETATM10000  N   MET A1000B   -101.500-102.2501003.000 -0.5000 1.8240           N1+\r\n",
             "REMARK 1 2 3 4 5\nATOM 1 N MET 1 -101.5 -102.25 1003 -0.5 1.8\nTER\nEND\n",
             "ATOM 1 N MET A -3 -101.50000-102.25000 1003.00000 -5e-1 1.8 N",
             "ATOM\t1\tN\tMET\t1\t-101.5\t-102.25\t1003\t-0.5\t0\n",
         }) {
        CAPTURE(text);
        CHECK(parse(text, {.input = "A.PQR"}) == expected);
        CHECK(parse(text, {.input = "a.txt", .format = "pqr"}) == expected);
    }
    CHECK(parse("ATOM 1 I ION 1 0 0 7 1 3\n", {.input = "ion.pqr"}).z == std::vector{7.0});
}

TEST_CASE("only a PQR file's first model is read") {
    const std::string text = "MODEL 1\nATOM 1 N MET 1 1.0 2 3 4 5\nENDMDL\nMODEL 2\nATOM 1 N MET 1 6.0 2 3 4 5\n";
    CHECK(parse(text, {.input = "a.pqr"}).x == std::vector{1.0});
    CHECK_THAT(warningsOf(text, {.input = "a.pqr"}).at(0), Contains("first model"));
}

TEST_CASE("a PQR atom with a number too few or too many is never read shifted") {
    checkRefusals("a.pqr",
                  {{"REMARK\nATOM 1 N MET 1 1.0 2.0 3.0 0.5\n", "line 2: the atom does not end in five"},
                   {"ATOM 1 N TIP3 1 1.0 2.0 3.0 0.5\n", "line 1"},
                   {"ATOM 1 N MET A 1 1.0 2.0 3.0 0.5\n", "line 1"},
                   {"ATOM 1 N MET A -1 1.0 2.0 3.0 0.5\n", "line 1"},
                   {"ATOM 1 N MET 1 1.0 2.0 3.0 0.5 1.5 9.0\n", "line 1"},
                   {"ATOM 1 N MET 1 1.0 2.0 3.0 ? 1.5\n", "line 1: the charge is not a number"},
                   {"ATOM      1  N   MET     1      67.253  25.892  -0.145  0.1", "line 1"},
                   {"ATOM      1  N   MET A   1      67.253  25.892  -0.145  1.00 23.50           N\n", "pdb2pqr"},
                   {"ATOM 1 N MET 1 1.0 2 3 4 5\natom 2 N MET 1 2.0 2 3 4 5\n", "line 2: the atom's line"},
                   {"ATOM 1 N MET 1 1.0 2 3 4 5\n\ufeffATOM 2 N MET 1 2.0 2 3 4 5\n", "line 2: the atom's line"},
                   {"1 2 3 4\n", "no ATOM"}});
}

TEST_CASE("a garbled particle file is refused or gives finite particles") {
    const auto [name, clean] = GENERATE(table<std::string, std::string>(
        {{"a.csv", "title\n\"id\";x;y;z;q\n1;1,5;2;3;4 # c\n2;5;6;7;8\n"},
         {"a.pqr", "ATOM      1  N   MET     1    -101.500-102.2501003.000 -0.5000 1.8240\nATOM 1 N M 1 1. 2 3 4 5"}}));
    constexpr std::string_view letters = " \t\n\r\",;#.-e9x";
    Random random(5);
    for (int trial = 0; trial < 3000; ++trial) {
        std::string text = clean;
        for (int edit = 0; edit < 3; ++edit)
            text.replace(random.below(text.size()), random.below(3), random.below(2),
                         letters[random.below(letters.size())]);
        Particles particles;
        const Scenario scenario{.input = name};
        if (test::refusalOf([&] { particles = parse(text, scenario); }).empty())
            REQUIRE(std::isfinite(particles.x.at(particles.size() - 1) * 0 + particles.q.back() * 0));
    }
}

} // namespace
} // namespace nearfar
