/* Compiles the kernel header that LANES_TEMPLATE names once for each path. See lanes.h. */

#define LANES_PATH scalar
#include LANES_TEMPLATE
#undef LANES_PATH

#ifdef LANES_FOUR
#define LANES_PATH LANES_FOUR
#include LANES_TEMPLATE
#undef LANES_PATH
#endif

#ifdef LANES_EIGHT
#define LANES_PATH LANES_EIGHT
#include LANES_TEMPLATE
#undef LANES_PATH
#endif

#undef LANES_TEMPLATE
