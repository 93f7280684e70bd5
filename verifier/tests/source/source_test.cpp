#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "source/source_file.h"

namespace plumbline {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(PythonExtents, IncludeDecoratorsAndSurviveStringsAndBrackets) {
  const SourceFile file("k.py", R"(@kernel(
    hint=1)
def outer(x,
y):
    """Text
def fake():
    """
# a comment at the margin
    def inner(): return "#'"
    return x + \
y

value = 1
)");
  EXPECT_THAT(file.lines_of("outer"), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
  EXPECT_THAT(file.lines_of("inner"), ElementsAre(9));
  EXPECT_THAT(file.lines_of("fake"), IsEmpty());
}

TEST(PythonExtents, ALambdaEndsWithItsBody) {
  const SourceFile file("k.py", "apply(\r\n  lambda a, b: (a +\r\n    b),\r\n  other)\r\n");
  EXPECT_THAT(file.lines_of("<lambda>"), ElementsAre(2, 3));
}

TEST(CppExtents, FindDefinitionsAndNotCallsOrStatements) {
  const SourceFile file("k.cu", R"cu(#define OPEN {
void declared(int);
namespace ns {
template <int N = (1 > 0), typename T = F(int)>
__global__ void __launch_bounds__(128) kernel(T value = {}) {
  if (declared(1'000)) { log("}", '}'); }  // }
  each([&] { /* } */ });
}
struct S { float operator()(float x) const { return x; } };
}
)cu");
  EXPECT_THAT(file.lines_of("ns::kernel<3>"), ElementsAre(4, 5, 6, 7, 8));
  EXPECT_THAT(file.lines_of("operator()"), ElementsAre(9));
  for (const char* other : {"declared", "if", "each", "__launch_bounds__"})
    EXPECT_THAT(file.lines_of(other), IsEmpty()) << other;
}

TEST(CppExtents, AHeadingGoesOnPastBracesInItsParameters) {
  const SourceFile file("k.cu", R"cu(void nested(Pair p = {{1, 2}, {3}},
            Pair q = {}) {
}
void named(int where, Pair p = make(1, {2})) { auto text = R"x(})")x"; /*/ } */
}
void \
continued() \
{ int last[] = {1}; })cu");
  EXPECT_THAT(file.lines_of("nested"), ElementsAre(1, 2, 3));
  EXPECT_THAT(file.lines_of("named"), ElementsAre(4, 5));
  EXPECT_THAT(file.lines_of("continued"), ElementsAre(6, 7, 8));
  EXPECT_EQ(file.functions().size(), 3);
}

TEST(RustExtents, SurviveLifetimesAndBracesInTypes) {
  const SourceFile file("k.rs", R"rs(mod kernels {
    #[cutile::entry()]
    fn add<'a, const S: [i32; 1]>(z: &'a mut Tensor<f32, { [-1] }>,
                                  x: &'a Tensor<f32, S>) {
        let text = r#"}"#; /* /* } */ } */
    }
    fn other() {}
    fn bounded<T>(value: T) where T: Into<f32>, {
    }
    fn last() {}
}
)rs");
  EXPECT_THAT(file.lines_of("add"), ElementsAre(2, 3, 4, 5, 6));
  EXPECT_THAT(file.lines_of("other"), ElementsAre(7));
  EXPECT_THAT(file.lines_of("last"), ElementsAre(10));
}

}  // namespace
}  // namespace plumbline
