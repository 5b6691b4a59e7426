/* Any bytes as a scene file: opened, played for a few steps, traced, summarised and drawn. */
#include "picture.h"
#include "report.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 6 };

/* Whatever level a scene names is this one, so that the fuzzer never touches the disk. */
static bool open_room(void *context, const char *path, const void **bytes, size_t *size) {
    static const char ROOM[] =
        "<map orientation='orthogonal' width='4' height='4' tilewidth='16' tileheight='16'>"
        "<objectgroup name='walls'><object id='1' name='floor' y='48' width='64' height='16'/>"
        "<object id='2' type='pool' width='9' height='9'/></objectgroup></map>";
    (void)context;
    (void)path;
    *bytes = ROOM;
    *size = sizeof ROOM - 1;
    return true;
}

static void play(Scene *scene, FILE *out) {
    if (scene->steps > MOST_STEPS) scene->steps = MOST_STEPS;
    Picture *picture = picture_start(scene, NULL);
    if (!picture) abort();
    for (int32_t step = 1; step <= scene->steps && scene_step(scene, step); step++) {
        report_step(out, scene, step);
        picture_add_step(picture, step);
    }
    if (report_answers(out, scene) && !report_summary(out, scene)) abort();
    if (!picture_finish(picture)) picture_write(out, picture);
    picture_destroy(picture);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static FILE *out;
    if (!out) out = fopen("/dev/null", "w");
    if (!out) abort();

    shove_level_def level = shove_level_defaults();
    level.files.open = open_room;
    Scene scene;
    if (scene_open_bytes(&scene, data, size, "fuzz.json", &level)) play(&scene, out);
    /* Every failure says where. */
    if (scene.doc.failed && !strstr(scene.doc.message, "fuzz.json")) abort();
    scene_close(&scene);
    return 0;
}
