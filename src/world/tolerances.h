/* Every tolerance and count of rounds that the step uses, with its reason. Lengths are in pixels,
 * and are scaled by the world's `pixel_size`. Each count is for one body or one island, so that
 * what happens far away changes nothing. */
#ifndef SHOVE_TOLERANCES_H
#define SHOVE_TOLERANCES_H

/* ---- Touching ---- */

/* Overlaps no deeper than this are touches. It is far too small to see, and several times the
 * rounding error near the origin. */
#define TOLERANCE 0.0005f

/* It grows by this share of the largest coordinate: two to four times the spacing of floats. */
#define TOLERANCE_GROWTH (1.0f / (1 << 22))

/* A solution may lie this share of the tolerance behind a plane, so that it is never a hit. */
#define SOLVE_SHARE 0.75f

/* A shape with a side shorter than this may count as having no thickness. */
#define THIN_PIXELS 0.25f

/* A point or a line is never deep in a tile that it meets at a seam, and has no side of another
 * line to stay on. So those alone get a skin of this many tolerances. */
#define THIN_SKIN 1.75f

/* ---- Directions ---- */

/* Normals closer than this are those of one surface. */
#define FLUSH_COS 0.999f

/* Cosines that differ by less than this differ only by rounding. */
#define SAME_COS 1e-5f

/* Normals within this of a right angle are square to each other, and a face within it of upright
 * holds nothing up. */
#define SQUARE_COS 0.01f

/* Faces within 46 degrees of straight down are ceilings. */
#define CEILING_COS 0.69f

/* Pieces whose faces meet within 60 degrees are parts of one rough surface. */
#define CREASE_COS 0.5f

/* Planes whose normals span less than this are parallel: they meet too far away to matter. */
#define LEAST_DETERMINANT 1e-9

/* ---- The mover ---- */

/* How far past a body's path immovables are gathered, in tolerances, so that touches are found. */
#define GATHER_MARGIN 8.0f

/* A long move is gathered in stages of about this many pixels, or four body widths if that is more,
 * so that its cost follows its path and not its bounds. */
#define STAGE_PIXELS 64.0f
#define MOST_STAGES 65536.0f

/* A move of up to this share of a curve's radius is slow: a quarter of a round body's width. */
#define SLOW_SHARE 0.5f

/* A closing wedge may squirt a body out this many times faster than it closes; more is a crush. */
#define MOST_SQUIRT 8.0f

/* How far in from an edge, in tolerances, its top face is looked for. */
#define EDGE_INSET 32.0f

/* A walker steps this high onto or off a rigid body, whatever its step height: one rests a little
 * low, and joints give a little. */
#define LIP_PIXELS 0.25f

/* A buried body whose middle is in the open may be moved by this share of its size. Any more could
 * put it on the far side of a thin wall. */
#define ESCAPE_SHARE 0.5f

enum {
    MOST_PRESSES = 12,    /* planes that hold a body at once; three settle any corner */
    MOST_FACES = 1 << 12, /* that one move follows, which ends any cycle that rounding makes */
    MOST_STALLS = 12,     /* faces in a row that a move meets without getting anywhere */
    ESCAPE_STRIDES = 32,  /* pieces that a buried body passes on its way out */
    MOST_TURN_PARTS = 64  /* a turn is made in parts, so that no corner skips a thin wall */
};

/* A body that spins for ever is wound back by whole turns, before its angle loses precision. */
#define WINDING 402.12386f /* 64 turns */

/* ---- Pairs ---- */

/* A body is paired with what lies this far past its path, so that a small push needs no search. */
#define REACH_MARGIN 1.0f

/* A move of more than this share of a body's least width is fast: it could skip something. */
#define FAST_SHARE 0.5f

/* On a tie, a curve or a corner is entered this share of a step after a face, which may bury it. */
#define LATE_ENTRY 0x1p-8f

enum {
    CLUMP_BODIES = 8,   /* a body that coincides with this many later ones is in a clump, */
    CLUMP_CONTACTS = 12 /* and has contacts with only this many of those that are in it too */
};

/* ---- The solver ---- */

/* Round bodies that overlap by less than this are left for the next step. So are free bodies in a
 * knot that have been parted once on a slant. */
#define SOFT_PIXELS 0.25f

/* Those that a kinematic body pushes in a straight line are laid flush once they overlap by this
 * much. */
#define FIRM_PIXELS 1.0f

/* Sharing only ever halves an overlap in a knot of bodies. One that has been moved EXACT_MOVES
 * times leaves this much for the next step. */
#define SLIGHT_PIXELS 0.05f

/* In a round, a soft contact counts each other constraint of its bodies as this much. Any more than
 * a half is stable. */
#define SOFT_SPLIT 0.6f

/* A wall holds a body that is pushed within 41 degrees of straight at it, and not one that is
 * pushed up a slope of 45. */
#define HOLD_COS 0.75f

/* Bodies move as one row if their contacts face within 30 degrees of its way. */
#define IN_LINE_COS 0.86f

/* A body in a heap is settling, and pushes nothing, while it slides no faster than gravity would
 * make it in this many steps. */
#define SETTLING_STEPS 4.0f

/* One with no grip that is jostled to below this speed stops, or it would glide on for minutes. */
#define CREEP_PIXELS 0.03f

/* An axis of a normal takes a vote if it is above this share of the largest. */
#define VOTE_SHARE 0.9f

enum {
    ROUNDS = 3, /* between looks at what is still deep; they part a pair, and nearly any trio */
    MOST_ROUND_LOOKS = 8, /* a pressed crowd that needs more stays soft */
    MOST_ROUND_WALLS = 6, /* of one body; shock propagation sees to any more */
    EXACT_MOVES = 2,
    MOST_MOVES = 48,  /* of one body: a row can close this many gaps in a step */
    BURIED_MOVES = 6, /* parting two that began deep in each other counts as this many more */
    MOST_CROSSINGS =
        64,          /* contacts that one look finds in the way of a fall; a dozen can hold it */
    MOST_PASSES = 16 /* each finds the walls and bodies that the last one pushed a body into */
};

/* ---- Impulses ---- */

/* A rigid body this near touches, and one no deeper in a wall is left to the solver. It is too
 * little to see, and more than the error of taking a step's turn as a straight line. */
#define SLOP_PIXELS 0.05f

/* A gap or an overlap this small is left alone, or closing and parting it would go on for ever. */
#define FLUSH_PIXELS 0.002f

/* A correction takes this share of an overlap, up to this much; any more makes heaps shake. */
#define CORRECTION_SHARE 0.8f
#define CORRECTION_PIXELS 1.0f

/* A solid pays from its speed for being lifted out of an overlap of up to this many slops. */
#define PAID_SLOPS 3.0f

/* Faces within 40 degrees of each other are one hollow to a solid that only rocks. */
#define HOLLOW_COS 0.76f

/* A body that is slower than this only rocks, and has no momentum that is worth keeping. */
#define ROCKING_PIXELS 0.5f

/* Keeps two points that are nearly one from having no single solution. */
#define BLOCK_SOFTNESS 0.001f

/* Friction in depth acts amid the points that are within this of the nearest. */
#define BEARING_PIXELS 0.1f

/* It resists a twist at this share of each point's distance from there, since a face bears all over
 * and not just at its corners; and at this much more, so that a ball does not spin for ever. */
#define TWIST_SHARE 0.6f
#define TWIST_PIXELS 0.05f

/* Keeps the sharing of a load among points that are in a line from having no single solution. */
#define SHARING_SOFTNESS 1e-4f

/* A contact is solved if its bodies could come this near, since others may yet push them. */
#define SPECULATIVE_PIXELS 0.5f

/* A pair that moves less than this in a step is measured where it begins. So are two movables that
 * do not bounce, up to this share of their least width. */
#define ADVANCE_PIXELS 1.0f
#define ADVANCE_SHARE 0.3f

/* A rigid body that begins this deep in a one-way surface is still on it. */
#define ONE_WAY_PIXELS 0.5f

/* Slower blows than this do not bounce, even with no gravity, so that they come to an end. */
#define BOUNCE_PIXELS 0.01f

/* A blow that sends a body this share of its least width off its way is hard, and the body is
 * paired again. */
#define REBOUND_SHARE 0.125f

/* The same for an immovable's blow, which a row does not slow; and for any after a hard one. */
#define RAM_SHARE 0.04f

/* Those that would pass their gaps by less than this are left to the substeps. */
#define STICK_PIXELS 0.25f

/* The same in a row, which would pass the blow on as if it were bouncy. */
#define KNOCK_PIXELS 0.01f

/* So is a contact that gravity or its load could have closed as fast in this many steps. */
#define KNOCK_WEIGHTS 6.0f

/* Bodies that are stuck together within 8 degrees of a line, up to so many, take a blow as one. */
#define TRAIN_COS 0.99f
enum { MOST_TRAIN = 32 };

/* The next body of such a row is looked for among this many of a body's manifolds. */
enum { MOST_ROW_MANIFOLDS = 12 };

/* A blow is passed on to the walls behind a body until they take less than this share more. */
#define BRACE_SHARE 0.002f

/* A wall braces a row of at least this many rigid bodies. */
enum { BRACE_ROW_ROUNDS = 12 };

/* A body under this many times its own mass would sag, and a tower sway, before the substeps had
 * passed the weight down. Shock propagation holds those up. */
#define SHOCK_RATIO 4.5f

/* A body that reaches this many of its least widths from its centre may be a lever. */
#define LEVER_WIDTHS 2.5f

/* A contact that has taken a blow starts the next step from at most this many times the weight of
 * its heaviest column.
 */
#define KEPT_WEIGHTS 3.0f

/* Shock propagation goes through the contacts which face within 60 degrees of straight against
 * gravity. */
#define SUPPORT_COS 0.5f

/* An island is brought to rest once its outlines have stayed within the first of these for
 * STILL_STEPS, and trembled by less than the second in each. */
#define DRIFT_PIXELS 0.5f
#define TREMBLE_PIXELS 0.1f

/* It stays so until a step would move it by this much, or by this share of its weight if that is
 * less.
 */
#define STILL_PIXELS 0.02f
#define STILL_SHARE 0.05f

/* A free turn is mended by up to this many radians, and less and less as the body nears a steady
 * spin, where no turn changes its energy. A change of energy below the last share is rounding. */
#define MOST_COAST_MEND 0.1f
#define COAST_SOFTNESS 1e-5f
#define COAST_ROUNDING 1e-6f

/* Parting the other movables never moves a rigid body, as if it had this mass. */
#define UNYIELDING_MASS 1e15f

enum {
    SUBSTEPS = 4,              /* converges better than as many rounds of one step */
    SUBSTEPS_A_CORRECTION = 2, /* overlaps grow slowly, since speeds are solved in each */
    MOST_ADVANCES = 5,         /* of Newton's method towards a first touch; a face takes one */
    MOST_BEND_FACES = 16,      /* that a slide along a hollow curve is followed over in a step */
    BRACE_ROUNDS = 32,         /* of that: enough for a ball of ten times the body's mass */
    BLOW_TIERS = 12,           /* of gaps, each twice the last, from half a width */
    MOST_REBOUNDS = 16,        /* a blow crosses this many gaps between balls in a step */
    BOUNCE_ROUNDS = 32,        /* a blow passes along at least this many balls in a step */
    DEEP_SOLVES = 2,   /* in each substep; with one, a solid may rock for ever on a lighter one */
    BOUNCE_SWEEPS = 4, /* of a bounce over four points, two at a time */
    STILL_STEPS = 30   /* longer than a swing or a topple dwells at its top */
};

/* ---- Joints ---- */

/* A joint gives this much speed for the impulse that would give its whole group a speed of 1. That
 * is too little to see, and keeps the tension finite in a bridge that is built straight. */
#define JOINT_GIVE 0.02

/* A substep closes this share of a joint's gap; all of it would overshoot where contacts resist. */
#define JOINT_MEND 0.5

/* It closes no faster than this in a step, so that a teleported anchor throws nothing. */
#define MEND_PIXELS 32.0
#define MEND_RADIANS 0.5

/* A joint that would open by more than this in a substep, as its bodies turn, is solved again. */
#define BEND_PIXELS 0.0005

/* A length that turns so fast that it would grow by this share in a substep, a tenth of a radian,
 * is foreseen less and less, and so loses energy: it could otherwise gain some. */
#define MOST_BEND 0.005

/* A contact is solved with the joints if its load is of a body this many times heavier than the
 * jointed one. A change of its impulse then gives this share of the speed that it would give all
 * that it bears on. That parts points that coincide, and keeps friction from flicking between them.
 */
#define BURDEN_RATIO 2.5
#define CONTACT_GIVE 0.1

/* A lever's give as if it weighed this many of its loads, or those would rattle on it. */
#define LEVER_FIRMNESS 100.0

/* It mends an overlap more gently than a joint does, or what it pushes out would hop. */
#define CONTACT_MEND 0.2f
#define CONTACT_MEND_PIXELS 2.0f

/* A link is steadied once its load would shake it through more than this, in radians squared, in a
 * substep. At 4 it would fly apart. */
#define STEADY_SHARE 0.5

/* A joint whose impulses have changed by less than this share starts from the old ones again. */
#define STEADY_IMPULSE 1e-4f

/* A jointed body that is not rigid stops along an axis once it moves by less than this share of its
 * tolerance. */
#define SWING_END_SHARE 0.125f

/* An equation that keeps less than this share of its response, given the others, is redundant. */
#define LEAST_PIVOT 1e-13

enum {
    MOST_JOINT_MANIFOLDS = 6, /* of one body; any more take turns with the joints */
    REBOUND_SOLVES = 8,       /* enough for a ball of ten times the mass of a gate */
    JOINT_ROUNDS = 8,         /* of changing which limits and motors hold, in one solve */
    JOINT_BAND_WIDTH = 48, /* equations; a wider web is solved in parts, to keep its cost linear */
    SMALL_GROUP =
        64, /* joints and contacts, as a ragdoll has; in parts, it would never lie still */
    SMALL_GROUP_WIDTH = 144
};

/* ---- Sleep ---- */

/* An island sleeps after this many steps that changed nothing, so that a pause costs no more than
 * it saves. */
enum { CALM_STEPS = 16 };

#endif
