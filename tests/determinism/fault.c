/* Built with flags that break determinism. It succeeds only if the library owns up to that. */
#include <shove/shove.h>

#include <stdio.h>
#include <stdlib.h>

int main(void) {
    const char *fault = shove_determinism_fault();
    puts(fault ? fault : "no fault was reported");
    return fault ? EXIT_SUCCESS : EXIT_FAILURE;
}
