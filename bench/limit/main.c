#include "limit.h"

float px[LIMIT_CAPACITY], py[LIMIT_CAPACITY];

static SceneVec position(int body) { return (SceneVec){px[body], py[body], 0}; }

int main(int argc, char **argv) {
    bench_open("limit", "platformer crowd1k crowd10k crowd100k pairs", argc, argv);
    for (int i = 0; i < scene.body_count; i++) {
        px[i] = scene.bodies[i].x;
        py[i] = scene.bodies[i].y;
    }
    if (bench_is("pairs")) run_pairs();
    else bench_steps(bench_is("platformer") ? open_tiles() : open_crowd(), position, NULL);
    return 0;
}
