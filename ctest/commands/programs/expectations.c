/* Makes checks that hold, and then the wrong check whose number is given. */
#include "expect.h"

#include <stdint.h>

int main(int argc, char **argv) {
    int calls = 0;
    EXPECT_EQ(calls++, 0);
    EXPECT_EQ(calls, 1.0);
    EXPECT_EQ(argv[argc], NULL);
    switch (strtol(argv[1], NULL, 10)) {
    case 1: EXPECT(calls > 1); break;
    case 2: EXPECT_EQ(UINT64_MAX, UINT64_MAX - 1); break;
    case 3: EXPECT_EQ(argv[0], NULL); break;
    case 4: EXPECT_EQ(UINT32_MAX, -1); break;
    case 5: EXPECT_EQ(1.0 + 2.0i, 1.0); break;
    }
    return 0;
}
