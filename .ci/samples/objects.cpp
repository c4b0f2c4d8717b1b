// Input for `shown-dumps`: templates, virtual calls and exceptions in loops.
#include <stdexcept>
#include <vector>

struct Shape {
  virtual ~Shape() = default;
  virtual double area() const = 0;
};

struct Square : Shape {
  double side;
  explicit Square(double side);
  double area() const override;
};

Square::Square(double side) : side(side) {
  if (side < 0) throw std::invalid_argument("a side is negative");
}
double Square::area() const { return side * side; }

void report(double area, const Shape &shape);

std::vector<double> areas(const std::vector<double> &sides, int rounds) {
  static int failures = rounds;
  std::vector<double> found;
  for (int round = 0; round < rounds; round++) {
    for (double side : sides) {
      try {
        Square square(side + round);
        report(square.area(), square);
        found.push_back(square.area());
      } catch (const std::invalid_argument &) {
        if (++failures > 9) throw;
      }
    }
  }
  return found;
}
