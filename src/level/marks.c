#include "level/marks.h"

#include "level/field.h"

/* ---- Phrases --------------------------------------------------------------------------------- */

/* Whether it leaves a name about what it was about. "Wall tops" are not walls. */
static bool mark_is_aside(Word word) {
    if (word.sense == SENSE_SIDE || word.sense == SENSE_TOP) return !word.plural;
    return word.sense >= SENSE_FILLER && word.sense <= SENSE_OFF;
}

static bool mark_speaks_anywhere(Sense sense) {
    return sense == SENSE_SCENERY || sense == SENSE_COLLISION || sense >= SENSE_SOLID;
}

static void mark_deny(Word *word) {
    const Sense sense = word->sense;
    word->denied = true;
    if (mark_is_solid((Mark){.sense = sense})) word->sense = SENSE_PASSABLE;
    else
        word->sense = sense == SENSE_PASSABLE || sense == SENSE_WALKABLE ? SENSE_SOLID : SENSE_NONE;
}

/* Splits the name, and works out its denials. */
static void mark_read_phrase(Loader *loader, const char *name, Phrase *phrase) {
    words_split(loader, name, phrase);
    Word *last = NULL;
    Sense denial = SENSE_NONE;
    for (Word *word = phrase->words; word < phrase->words + phrase->count; word++) {
        if (word->sense == SENSE_NOT || word->sense == SENSE_OFF) denial = word->sense;
        if (mark_is_aside(*word)) continue;
        if (denial != SENSE_NONE) mark_deny(word);
        denial = SENSE_NONE;
        last = word;
    }
    if (denial == SENSE_OFF && last) mark_deny(last);
}

static const Word *mark_clause_end(const Word *word, const Phrase *phrase) {
    const Word *end = phrase->words + phrase->count;
    while (word < end && word->sense != SENSE_AND && word->sense != SENSE_CLAUSE) word++;
    return word;
}

/* What the words are about is the last noun; or a plural, since "Walls Inside" is not "Wall
 * Inside". A platform of some sort is no longer the bare word that means one-way. */
static Mark mark_of_noun(const Word *word, const Word *end) {
    Word noun = {0};
    int nouns = 0;
    bool elsewhere = false; /* "Back Walls" and "Enemy Walls" do not stop the player */
    for (; word < end; word++) {
        if (mark_is_aside(*word) || mark_speaks_anywhere(word->sense)) continue;
        nouns++;
        elsewhere |= word->sense == SENSE_BEHIND || word->sense == SENSE_ACTOR;
        if (word->sense >= SENSE_EMPTY) noun = *word;
        else if (!noun.plural) noun = (Word){0};
    }
    if (noun.sense == SENSE_EMPTY) noun.sense = SENSE_SCENERY;
    if (noun.sense == SENSE_PLATFORM && nouns > 1) noun.sense = SENSE_WALL;
    if (elsewhere && noun.sense >= SENSE_GROUND && noun.sense <= SENSE_PLATFORM) return (Mark){0};
    return (Mark){.term = noun.term, .sense = noun.sense};
}

static Mark mark_of_clause(const Word *first, const Word *end) {
    Mark said = {0};
    bool platform = false;
    for (const Word *word = first; word < end; word++) {
        platform |= word->sense == SENSE_PLATFORM;
        if (mark_speaks_anywhere(word->sense))
            said = mark_stronger(said, (Mark){.term = word->term, .sense = word->sense});
    }
    const Mark noun = mark_of_noun(first, end);
    const bool touched = noun.sense == SENSE_HAZARD || noun.sense == SENSE_PICKUP;
    if (said.sense == SENSE_NONE) said = noun;
    else if (touched && (said.sense == SENSE_COLLISION || said.sense == SENSE_SENSOR))
        said = (Mark){.term = noun.term, .sense = SENSE_SENSOR};
    said.platform = platform;
    return said;
}

/* Whether a later clause speaks for the whole. "Trees with collision" and "Trees and walls" do
 * collide, and "Torches on walls" do not. "Floor and walls" cannot all be solid, though "Floor and
 * platforms" can. */
static bool mark_takes_over(Mark so_far, Sense link, Mark clause) {
    const bool listed = link == SENSE_AND;
    if (so_far.sense < SENSE_GROUND)
        return mark_speaks_anywhere(clause.sense) || (listed && mark_is_solid(clause));
    if (listed) return clause.platform && mark_is_solid(clause);
    return mark_speaks_anywhere(clause.sense) && clause.sense != SENSE_SENSOR;
}

static Mark mark_of_phrase(const Phrase *phrase) {
    const Word *end = mark_clause_end(phrase->words, phrase);
    Mark mark = mark_of_clause(phrase->words, end);
    while (end < phrase->words + phrase->count) {
        const Word *link = end;
        end = mark_clause_end(link + 1, phrase);
        Mark clause = mark_of_clause(link + 1, end);
        if (clause.sense == SENSE_PLATFORM) clause.sense = SENSE_WALL; /* no longer the bare word */
        if (mark_takes_over(mark, link->sense, clause)) mark = mark_stronger(mark, clause);
    }
    return mark;
}

Mark mark_of_name(Loader *loader, const char *name) {
    Phrase phrase;
    mark_read_phrase(loader, name, &phrase);
    return mark_of_phrase(&phrase);
}

Mark mark_of_text(Loader *loader, const char *text) {
    const size_t size = strcspn(text, "0123456789=:?!\"{");
    if (text[size] || size > WORDS_LONGEST_NAME) return (Mark){0};
    Phrase phrase;
    mark_read_phrase(loader, text, &phrase);
    for (int i = 0; i < phrase.count; i++)
        if (!phrase.words[i].term) return (Mark){0};
    return mark_of_phrase(&phrase);
}

/* ---- Properties ------------------------------------------------------------------------------ */

typedef enum Answer {
    ANSWER_OTHER, /* words, which may be a name */
    ANSWER_BLANK,
    ANSWER_NO,
    ANSWER_YES,
    ANSWER_ONE,
    ANSWER_AMOUNT, /* any other number but 0 */
    ANSWER_TOP,    /* and no other side */
    ANSWER_SIDES
} Answer;

typedef struct PropertyValue {
    Answer answer;
    Mark mark;
} PropertyValue;

static PropertyValue mark_read_value(Loader *loader, const char *text) {
    double number;
    if (!*text_skip_space(text)) return (PropertyValue){.answer = ANSWER_BLANK};
    if (name_is(text, "on")) return (PropertyValue){.answer = ANSWER_YES};
    if (!text[1] && strchr("TtYyFfNn", *text))
        return (PropertyValue){.answer = strchr("TtYy", *text) ? ANSWER_YES : ANSWER_NO};
    if (value_parse(text, &number))
        return (PropertyValue){.answer = number == 0   ? ANSWER_NO
                                         : number == 1 ? ANSWER_ONE
                                                       : ANSWER_AMOUNT};
    Phrase phrase;
    mark_read_phrase(loader, text, &phrase);
    PropertyValue value = {.mark = mark_of_phrase(&phrase)};
    if (value.mark.sense != SENSE_NONE) return value;
    for (int i = 0; i < phrase.count && value.answer != ANSWER_NO; i++) {
        const Word word = phrase.words[i];
        if (word.sense == SENSE_PASSIVE)
            return (PropertyValue){.mark = {.term = word.term, .sense = SENSE_PASSIVE}};
        if (word.sense == SENSE_NOT || word.sense == SENSE_OFF) value.answer = ANSWER_NO;
        else if (word.sense == SENSE_YES || word.sense == SENSE_SHAPE) value.answer = ANSWER_YES;
        else if (word.sense == SENSE_SIDE) value.answer = ANSWER_SIDES;
        else if (word.sense == SENSE_TOP && value.answer == ANSWER_OTHER) value.answer = ANSWER_TOP;
        else if (word.sense == SENSE_NONE) return (PropertyValue){0};
    }
    return value;
}

typedef struct PropertyName {
    Mark mark;
    bool gives_class; /* as "type" does */
    bool denied;      /* "noCollision" */
    bool foreign;     /* it is partly about something else: "enemyCollision" */
    bool narrowed;    /* that, or it is about a part: "collideLeft" */
    bool top, side;   /* it names its top; or another side, as a corner's name does too */
} PropertyName;

/* It says nothing if it ends in something else, as "collisionSound" and "triggerId" do. */
static PropertyName mark_read_name(Loader *loader, const char *text) {
    Phrase phrase;
    mark_read_phrase(loader, text, &phrase);
    const Word *end = mark_clause_end(phrase.words, &phrase), *last = NULL;
    PropertyName name = {.foreign = end < phrase.words + phrase.count};
    bool kind = false;
    for (const Word *word = phrase.words; word < end; word++) {
        const bool aside = mark_is_aside(*word), label = !word->term && word == end - 1;
        if (!aside || label) last = word;
        kind |= word->sense == SENSE_KIND;
        name.denied |= word->denied;
        name.foreign |= !aside && !word->outer && word->sense <= SENSE_ACTOR && word != end - 1;
        name.narrowed |= word->sense >= SENSE_PLACE && word->sense <= SENSE_TOP;
        name.top |= word->sense == SENSE_TOP;
        name.side |= word->sense == SENSE_SIDE;
    }
    name.narrowed |= name.foreign;
    name.gives_class = kind && !last && !name.foreign;
    if (last && last->sense >= SENSE_ACTOR) name.mark = mark_of_clause(phrase.words, end);
    return name;
}

static Mark mark_as(Mark mark, Sense sense, bool flag) {
    return (Mark){mark.term, sense, mark.platform, flag, false};
}

/* The value of a property such as "collision" may name any kind of it. */
static Mark mark_of_collision(PropertyName name, PropertyValue value) {
    const Answer answer = value.answer;
    if ((answer == ANSWER_YES || answer == ANSWER_ONE) && name.top && !name.side && !name.denied)
        return (Mark){name.mark.term, SENSE_ONE_WAY, .flag = true, .top = true};
    if (answer == ANSWER_YES || answer == ANSWER_SIDES)
        return mark_as(name.mark, name.mark.sense, true);
    if (answer == ANSWER_TOP) return mark_as(name.mark, SENSE_ONE_WAY, true);
    if (answer != ANSWER_OTHER) {
        if (name.narrowed || (name.denied && answer == ANSWER_NO)) return (Mark){0};
        if (answer == ANSWER_BLANK) return mark_as(name.mark, SENSE_HINT, true);
        return mark_as(name.mark, answer == ANSWER_NO ? SENSE_REFUSED : name.mark.sense, true);
    }
    switch (value.mark.sense) {
    case SENSE_NONE:
    case SENSE_ACTOR: return (Mark){0};
    case SENSE_SCENERY:
    case SENSE_WALKABLE:
    case SENSE_PASSABLE:
        return name.narrowed ? (Mark){0} : mark_as(value.mark, SENSE_PASSABLE, true);
    case SENSE_PLATFORM:
    case SENSE_ONE_WAY: return mark_as(value.mark, SENSE_ONE_WAY, true);
    case SENSE_PASSIVE:
    case SENSE_LIQUID:
    case SENSE_PICKUP:
    case SENSE_HAZARD:
    case SENSE_SENSOR: return mark_as(value.mark, SENSE_SENSOR, true);
    default: return mark_as(value.mark, SENSE_SOLID, true);
    }
}

/* Any other property says that its subject is what it names, or nothing. */
static Mark mark_of_claim(PropertyName name, Answer answer) {
    const Mark mark = name.mark;
    const bool yes = answer == ANSWER_YES || (answer == ANSWER_ONE && mark.sense >= SENSE_WALL);
    const bool amount = answer == ANSWER_ONE || answer == ANSWER_AMOUNT;
    if (name.foreign) return (Mark){0};
    switch (mark.sense) {
    case SENSE_WALKABLE:
    case SENSE_PASSABLE:
        if (name.narrowed) return (Mark){0};
        if (answer == ANSWER_NO && !name.denied) return mark_as(mark, SENSE_SOLID, true);
        return yes ? mark_as(mark, SENSE_PASSABLE, true) : (Mark){0};
    case SENSE_ONE_WAY:
    case SENSE_SENSOR:
        return yes || answer == ANSWER_TOP ? mark_as(mark, mark.sense, true) : (Mark){0};
    /* An enemy has an amount of damage too, and a block a number of coins. */
    case SENSE_HAZARD: return amount ? mark_as(mark, SENSE_PICKUP, false) : yes ? mark : (Mark){0};
    default: return yes && !(amount && mark.sense == SENSE_PICKUP) ? mark : (Mark){0};
    }
}

Mark mark_of_property(Loader *loader, const char *name, const char *value) {
    const PropertyName read = mark_read_name(loader, name);
    if (read.gives_class) return mark_of_name(loader, value);
    if (read.mark.sense == SENSE_NONE) return (Mark){0};
    const PropertyValue said = mark_read_value(loader, value);
    return mark_affirms(read.mark) ? mark_of_collision(read, said)
                                   : mark_of_claim(read, said.answer);
}
