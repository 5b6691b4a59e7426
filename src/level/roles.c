#include "level/roles.h"

/* ---- Words ----------------------------------------------------------------------------------- */

/* A name in lower case, with no spaces, punctuation or digits: "One-Way 2" is "oneway". */
typedef struct Letters {
    char text[128];
} Letters;

static Letters role_letters(const char *name) {
    Letters letters;
    size_t size = 0;
    for (size_t i = 0; name && name[i] && i < sizeof letters.text - 1; i++) {
        const char c = name_lower(name[i]);
        if ((c >= 'a' && c <= 'z') || (uint8_t)c >= 0x80) letters.text[size++] = c;
    }
    letters.text[size] = '\0';
    return letters;
}

typedef enum WordUse {
    WORD_WHOLE = 0,   /* is the whole name, or that with an s */
    WORD_PART = 1,    /* is anywhere in it */
    WORD_REFINES = 2, /* only tells what sort of thing it is, of those that collide anyway */
} WordUse;

typedef struct Word {
    const char *text;
    shove_role role;
    int use; /* WordUse bits */
} Word;

/* In each table the first that fits wins. */
static const Word role_layer_words[] = {{"nocolli", SHOVE_ROLE_NONE, WORD_PART},
                                        {"noncolli", SHOVE_ROLE_NONE, WORD_PART},
                                        {"oneway", SHOVE_ROLE_ONE_WAY, WORD_PART},
                                        {"ladder", SHOVE_ROLE_SENSOR, WORD_WHOLE},
                                        {"sensor", SHOVE_ROLE_SENSOR, WORD_WHOLE},
                                        {"trigger", SHOVE_ROLE_SENSOR, WORD_WHOLE},
                                        {"laddercollision", SHOVE_ROLE_SENSOR, WORD_WHOLE},
                                        {"collision", SHOVE_ROLE_SOLID, WORD_PART},
                                        {"collider", SHOVE_ROLE_SOLID, WORD_PART},
                                        {"solid", SHOVE_ROLE_SOLID, WORD_WHOLE},
                                        {"wall", SHOVE_ROLE_SOLID, WORD_WHOLE},
                                        {"platform", SHOVE_ROLE_SOLID, WORD_WHOLE},
                                        {"movingplatform", SHOVE_ROLE_SOLID, WORD_WHOLE},
                                        {"obstacle", SHOVE_ROLE_SOLID, WORD_WHOLE},
                                        {0}};

static const Word role_scenery_words[] = {{"background", SHOVE_ROLE_NONE, WORD_PART},
                                          {"decor", SHOVE_ROLE_NONE, WORD_PART},
                                          {"parallax", SHOVE_ROLE_NONE, WORD_PART},
                                          {"coin", SHOVE_ROLE_NONE, WORD_WHOLE},
                                          {"item", SHOVE_ROLE_NONE, WORD_WHOLE},
                                          {"pickup", SHOVE_ROLE_NONE, WORD_WHOLE},
                                          {"enemies", SHOVE_ROLE_NONE, WORD_WHOLE},
                                          {"player", SHOVE_ROLE_NONE, WORD_WHOLE},
                                          {0}};

static const Word role_class_words[] = {{"oneway", SHOVE_ROLE_ONE_WAY, WORD_PART},
                                        {"jumpthrough", SHOVE_ROLE_ONE_WAY, WORD_PART},
                                        {"ladder", SHOVE_ROLE_SENSOR, WORD_PART},
                                        {"sensor", SHOVE_ROLE_SENSOR, WORD_WHOLE},
                                        {"trigger", SHOVE_ROLE_SENSOR, WORD_WHOLE},
                                        {"platform", SHOVE_ROLE_ONE_WAY, WORD_REFINES},
                                        {"solid", SHOVE_ROLE_SOLID, WORD_WHOLE},
                                        {"wall", SHOVE_ROLE_SOLID, WORD_WHOLE},
                                        {"collision", SHOVE_ROLE_SOLID, WORD_WHOLE},
                                        {"collider", SHOVE_ROLE_SOLID, WORD_WHOLE},
                                        {0}};

/* Only for IntGrid values, where one layer holds all kinds of terrain. Water that was given a shape
 * of its own is meant to stop the player. */
static const Word role_liquid_words[] = {
    {"water", SHOVE_ROLE_SENSOR, WORD_WHOLE}, {"lava", SHOVE_ROLE_SENSOR, WORD_WHOLE}, {0}};

/* The values of "collisionType", as Excalibur has them. */
static const Word role_collision_types[] = {{"preventcollision", SHOVE_ROLE_NONE, WORD_WHOLE},
                                            {"passive", SHOVE_ROLE_SENSOR, WORD_WHOLE},
                                            {"fixed", SHOVE_ROLE_SOLID, WORD_WHOLE},
                                            {"active", SHOVE_ROLE_SOLID, WORD_WHOLE},
                                            {0}};

/* Properties that give the role when true. A solid one that is false takes collision away. */
static const Word role_flags[] = {{"sensor", SHOVE_ROLE_SENSOR, 0},
                                  {"isSensor", SHOVE_ROLE_SENSOR, 0},
                                  {"trigger", SHOVE_ROLE_SENSOR, 0},
                                  {"isTrigger", SHOVE_ROLE_SENSOR, 0},
                                  {"unity:isTrigger", SHOVE_ROLE_SENSOR, 0},
                                  {"ladder", SHOVE_ROLE_SENSOR, 0},
                                  {"isLadder", SHOVE_ROLE_SENSOR, 0},
                                  {"one_way", SHOVE_ROLE_ONE_WAY, 0},
                                  {"oneWay", SHOVE_ROLE_ONE_WAY, 0},
                                  {"one-way", SHOVE_ROLE_ONE_WAY, 0},
                                  {"collides", SHOVE_ROLE_SOLID, 0},
                                  {"collide", SHOVE_ROLE_SOLID, 0},
                                  {"collidable", SHOVE_ROLE_SOLID, 0},
                                  {"collision", SHOVE_ROLE_SOLID, 0},
                                  {"solid", SHOVE_ROLE_SOLID, 0},
                                  {"isSolid", SHOVE_ROLE_SOLID, 0},
                                  {"bodyType", SHOVE_ROLE_SOLID, 0},
                                  {0}};

static const Word *role_find_word(const Word *words, const char *name) {
    if (!name || !*name) return NULL;
    const Letters letters = role_letters(name);
    for (const Word *word = words; word->text; word++) {
        const char *at = strstr(letters.text, word->text);
        const char *rest = at ? at + strlen(word->text) : "";
        if (at && (word->use & WORD_PART)) return word;
        if (at == letters.text && (!*rest || strcmp(rest, "s") == 0)) return word;
    }
    return NULL;
}

static Verdict role_verdict(const Word *word, const char *why) {
    return word ? (Verdict){word->role, why, word->text} : (Verdict){0};
}

/* ---- Conventions ----------------------------------------------------------------------------- */

static Verdict role_by_property(Properties properties, bool of_layer) {
    const char *why = of_layer ? "the layer's property" : "the property";
    Verdict verdict = {0};
    if (properties.count == 0) return verdict;
    for (const Word *flag = role_flags; flag->text; flag++) {
        const char *value = properties_find(properties, flag->text);
        if (value && properties_is_true(value)) return role_verdict(flag, why);
        if (value && *value && flag->role == SHOVE_ROLE_SOLID)
            verdict = (Verdict){SHOVE_ROLE_NONE, "a false value of", flag->text};
    }
    const Word *type =
        role_find_word(role_collision_types, properties_find(properties, "collisionType"));
    return type ? role_verdict(type, "the collision type") : verdict;
}

/* A one-way surface or a sensor is a sort of collision, so it says more than solid does. */
static bool role_is_special(Verdict verdict) {
    return verdict.role == SHOVE_ROLE_ONE_WAY || verdict.role == SHOVE_ROLE_SENSOR;
}

static void role_consider(Verdict *best, const Scope *scope, const char *name, bool collides,
                          const char *why) {
    const Word *word = role_find_word(role_class_words, name);
    if (!word || role_is_special(*best)) return;
    const bool idle = !collides || (scope->platforms && word->role == SHOVE_ROLE_ONE_WAY);
    if (!(word->use & WORD_REFINES) || !idle) *best = role_verdict(word, why);
}

/* `collides` is whether something else has given the subject collision. */
static Verdict role_by_class(const Scope *scope, const Subject *subject, bool collides) {
    Verdict best = {0};
    role_consider(&best, scope, subject->class_name, collides, "the class");
    for (size_t i = 0; i < subject->tag_count; i++)
        role_consider(&best, scope, subject->tags[i], collides, "the tag");
    role_consider(&best, scope, properties_find(subject->properties, "class"), collides,
                  "the class");
    role_consider(&best, scope, properties_find(subject->properties, "type"), collides,
                  "the class");
    /* A name is free text, so it is trusted only to keep a ladder from being a wall. */
    const Word *named = collides ? role_find_word(role_class_words, subject->name) : NULL;
    if (!best.why && named && named->role != SHOVE_ROLE_SOLID && !(named->use & WORD_REFINES))
        best = role_verdict(named, "the name");
    return best;
}

/* `inherited` is what its layer, or its tile, would make of it. */
static Verdict role_by_convention(const Scope *scope, const Subject *subject, Verdict inherited) {
    const Verdict property = role_by_property(subject->properties, false);
    if (role_is_special(property)) return property;
    const bool refused = property.why && property.role == SHOVE_ROLE_NONE;
    const bool collides = property.why ? !refused : inherited.role != SHOVE_ROLE_NONE;
    const Verdict class_word = role_by_class(scope, subject, collides);
    if (refused && !scope->chosen && class_word.role != SHOVE_ROLE_SENSOR) return property;
    if (role_is_special(class_word) && inherited.role != SHOVE_ROLE_SENSOR) return class_word;
    if (role_is_special(inherited)) return inherited;
    if (subject->is_value && collides && role_find_word(role_liquid_words, subject->class_name))
        return (Verdict){SHOVE_ROLE_SENSOR, "the name of a liquid", NULL};
    if (subject->one_way_row && collides)
        return (Verdict){SHOVE_ROLE_ONE_WAY, "the row in a collision tileset", NULL};
    if (property.role == SHOVE_ROLE_SOLID) return property;
    return inherited.role == SHOVE_ROLE_SOLID || !class_word.why ? inherited : class_word;
}

/* A layer that the caller asked for by name is not made a sensor by that name. */
static Verdict role_of_layer(const char *name, const char *class_name, Properties properties,
                             bool asked_for) {
    const Verdict property = role_by_property(properties, true);
    const Word *by_class = role_find_word(role_layer_words, class_name);
    const Word *word = by_class ? by_class : role_find_word(role_layer_words, name);
    if (!word || (asked_for && word->role == SHOVE_ROLE_SENSOR)) return property;
    const Verdict named = {word->role, by_class ? "the layer's class" : "the layer's name", NULL};
    if (property.role == SHOVE_ROLE_SOLID && role_is_special(named)) return named;
    return property.why ? property : named;
}

/* ---- Deciding -------------------------------------------------------------------------------- */

bool role_path_within(const char *path, const char *choice) {
    const size_t size = strlen(choice);
    return name_compare(path, choice, size) == 0 && (!path[size] || path[size] == '/');
}

Scope role_scope(Loader *loader, const Scope *outer, const char *name, const char *class_name,
                 Properties properties) {
    const shove_level_def *def = loader->def;
    Scope scope = outer ? *outer : (Scope){.name = "", .class_name = ""};
    scope.name = loader_join(loader, scope.name, '/', name);
    if (*class_name) scope.class_name = loader_keep(loader, class_name);
    scope.properties = properties_merge(loader, properties, scope.properties);
    scope.scenery |= role_find_word(role_scenery_words, name) != NULL;
    scope.platforms |= strstr(role_letters(name).text, "platform") != NULL;
    bool asked_for = false;
    for (int32_t i = 0; i < def->layer_count; i++) {
        scope.chosen |= role_path_within(scope.name, def->layers[i]);
        asked_for |= name_is(scope.name, def->layers[i]);
    }
    const Verdict verdict = role_of_layer(name, class_name, properties, asked_for);
    if (verdict.why && def->conventions) scope.verdict = verdict;
    return scope;
}

static bool role_has_class(const Scope *scope, const Subject *subject, const char *class_name) {
    for (size_t i = 0; i < subject->tag_count; i++)
        if (name_is(subject->tags[i], class_name)) return true;
    return name_is(scope->class_name, class_name) ||
           (subject->class_name && name_is(subject->class_name, class_name));
}

static bool role_has_property(const Scope *scope, const Subject *subject,
                              const shove_level_rule *rule) {
    const char *value = properties_find(subject->properties, rule->property);
    if (!value) value = properties_find(scope->properties, rule->property);
    if (!value || !rule->value) return value && properties_is_true(value);
    double has, wants;
    if (value_parse(value, &has) && value_parse(rule->value, &wants)) return has == wants;
    return name_is(value, rule->value);
}

static bool role_rule_fits(const shove_level_rule *rule, const Scope *scope,
                           const Subject *subject) {
    const int32_t last = rule->last < 0 ? rule->first : rule->last;
    if (last >= 0 &&
        (subject->number < 0 || subject->number < rule->first || subject->number > last))
        return false;
    return (!rule->layer || role_path_within(scope->name, rule->layer)) &&
           (!rule->class_name || role_has_class(scope, subject, rule->class_name)) &&
           (!rule->property || role_has_property(scope, subject, rule));
}

/* A value out of range means something else to the game, and is left to it. */
static void role_read_number(Properties properties, const char *name, double low, double high,
                             float *result) {
    const char *value = properties_find(properties, name);
    double number;
    if (value && value_parse(value, &number) && number >= low && number <= high)
        *result = (float)number;
}

static void role_read_material(const Loader *loader, Properties properties, Style *style) {
    const shove_level_def *def = loader->def;
    if (def->conventions && properties.count > 0) {
        const double far_end = SHOVE_MAX_COORDINATE / def->scale;
        float z[2] = {NAN, NAN};
        role_read_number(properties, "friction", 0, SHOVE_MAX_COORDINATE, &style->friction);
        role_read_number(properties, "restitution", 0, 1, &style->bounce);
        role_read_number(properties, "bounce", 0, 1, &style->bounce);
        role_read_number(properties, "z_min", -far_end, far_end, &z[0]);
        role_read_number(properties, "z_max", -far_end, far_end, &z[1]);
        if (!isnan(z[0])) style->z_min = z[0] * def->scale;
        if (!isnan(z[1])) style->z_max = z[1] * def->scale;
    }
    if (def->friction >= 0) style->friction = def->friction;
    if (def->bounce >= 0) style->bounce = def->bounce;
}

static Verdict role_without_rules(const shove_level_def *def, const Scope *scope,
                                  const Subject *subject) {
    Verdict verdict = scope->verdict;
    if (def->layer_count > 0 && !scope->chosen)
        return (Verdict){SHOVE_ROLE_NONE, "the layer was not chosen", NULL};
    if (scope->chosen) {
        if (!role_is_special(verdict))
            verdict = (Verdict){SHOVE_ROLE_SOLID, "the layer was chosen", NULL};
    } else if (!def->conventions) {
        return (Verdict){SHOVE_ROLE_NONE, "no rule fits", NULL};
    } else if (!verdict.why && subject->has_shapes && !scope->scenery) {
        verdict = (Verdict){SHOVE_ROLE_SOLID, "the tile's own shapes", NULL};
    } else if (verdict.why && verdict.role == SHOVE_ROLE_NONE) {
        return verdict;
    }
    if (def->conventions) verdict = role_by_convention(scope, subject, verdict);
    if (verdict.why) return verdict;
    return (Verdict){SHOVE_ROLE_NONE,
                     subject->has_shapes ? "tile shapes alone do not count in a layer of this name"
                                         : "no convention marks it",
                     NULL};
}

Verdict role_decide(const Loader *loader, const Scope *scope, const Subject *subject,
                    Style *style) {
    const shove_level_def *def = loader->def;
    *style = (Style){.category = def->category,
                     .tag = style->tag,
                     .friction = 1,
                     .z_min = def->z_min,
                     .z_max = def->z_max};
    role_read_material(loader, scope->properties, style);
    role_read_material(loader, subject->properties, style);
    for (int32_t i = 0; i < def->rule_count; i++) {
        const shove_level_rule *rule = &def->rules[i];
        if (!role_rule_fits(rule, scope, subject)) continue;
        if (rule->category) style->category = rule->category;
        if (rule->tag) style->tag = rule->tag;
        style->role = rule->role;
        style->ruled = true;
        return (Verdict){rule->role, "a rule", NULL};
    }
    const Verdict verdict = role_without_rules(def, scope, subject);
    style->role = verdict.role;
    return verdict;
}

Style role_refine(const Loader *loader, const Scope *scope, const Subject *shape, Style style) {
    role_read_material(loader, shape->properties, &style);
    if (!style.ruled && loader->def->conventions)
        style.role = role_by_convention(scope, shape, (Verdict){style.role, "its tile", NULL}).role;
    return style;
}
