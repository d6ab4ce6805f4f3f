#ifndef BLOOMLINE_TESTS_FILTER_EXPECT_H_
#define BLOOMLINE_TESTS_FILTER_EXPECT_H_

// For the test programs that do without Catch2, in C and C++.

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(...)                                                            \
  ((__VA_ARGS__) ? (void)0                                                     \
                 : (fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, \
                            #__VA_ARGS__),                                     \
                    abort()))

#endif  // BLOOMLINE_TESTS_FILTER_EXPECT_H_
