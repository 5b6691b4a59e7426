// Bullet's harness. Options: unit (px a metre), iter, erp, sweep (1 for btAxisSweep3, 0 for
// btDbvtBroadphase), defer (the latter's tree-against-tree pass), spherebox (1 for the dedicated
// algorithm, 0 for GJK) and islands (0 solves everything as one batch).
#include "../harness.h"

#include <BulletCollision/CollisionDispatch/btSimulationIslandManager.h>
#include <BulletCollision/CollisionDispatch/btSphereBoxCollisionAlgorithm.h>
#include <btBulletDynamicsCommon.h>
#include <vector>

static btDiscreteDynamicsWorld *world;
static std::vector<btRigidBody *> bodies;
static float unit;

static btVector3 vec(float x, float y, float z) { return btVector3(x, y, z) / unit; }

static btRigidBody *add(const SceneShape &s, btCollisionShape *shape, float mass) {
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shape); // no inertia, no rotation
    info.m_startWorldTransform.setOrigin(vec(s.x, s.y, s.z));
    info.m_friction = 0;
    auto *body = new btRigidBody(info);
    body->setAngularFactor(0);
    body->setFlags(0); // no gyroscopic term
    if (mass > 0) body->setActivationState(DISABLE_DEACTIVATION);
    world->addRigidBody(body);
    return body;
}

static btCollisionDispatcher *make_dispatcher(btCollisionConfiguration *config) {
    auto *dispatcher = new btCollisionDispatcher(config);
    if (bench_option("spherebox", 1) == 0) return dispatcher;
    auto *straight = new btSphereBoxCollisionAlgorithm::CreateFunc;
    auto *swapped = new btSphereBoxCollisionAlgorithm::CreateFunc;
    swapped->m_swapped = true;
    dispatcher->registerCollisionCreateFunc(SPHERE_SHAPE_PROXYTYPE, BOX_SHAPE_PROXYTYPE, straight);
    dispatcher->registerCollisionCreateFunc(BOX_SHAPE_PROXYTYPE, SPHERE_SHAPE_PROXYTYPE, swapped);
    return dispatcher;
}

static btBroadphaseInterface *make_broadphase() {
    if (bench_option("sweep", 1) != 0) {
        const btVector3 high = vec(scene.size.x + 128, scene.size.y + 128, scene.size.z + 128);
        return new btAxisSweep3(vec(-128, -128, -128), high, 16384, nullptr, true);
    }
    auto *tree = new btDbvtBroadphase;
    tree->m_deferedcollide = bench_option("defer", 0) != 0;
    return tree;
}

static void build_world() {
    btDefaultCollisionConstructionInfo pools;
    pools.m_defaultMaxPersistentManifoldPoolSize = 65536;
    pools.m_defaultMaxCollisionAlgorithmPoolSize = 65536;
    auto *config = new btDefaultCollisionConfiguration(pools);
    world = new btDiscreteDynamicsWorld(make_dispatcher(config), make_broadphase(),
                                        new btSequentialImpulseConstraintSolver, config);
    world->setGravity(vec(0, scene.gravity * 3600, 0));
    world->setForceUpdateAllAabbs(false);
    world->getDispatchInfo().m_useContinuous = false;
    world->getSolverInfo().m_numIterations = int(bench_option("iter", 2));
    world->getSolverInfo().m_erp2 = float(bench_option("erp", 0.6));
    world->getSimulationIslandManager()->setSplitIslands(bench_option("islands", 0) != 0);

    for (int i = 0; i < scene.static_count; i++) {
        const SceneShape &s = scene.statics[i];
        add(s, new btBoxShape(vec(s.hx, s.hy, s.hz)), 0);
    }
    btCollisionShape *cube = new btBoxShape(vec(6, 6, 6)), *sphere = new btSphereShape(6 / unit);
    for (int i = 0; i < scene.body_count; i++) {
        const SceneShape &s = scene.bodies[i];
        bodies.push_back(add(s, s.kind == SHAPE_ROUND ? sphere : cube, 1));
    }
}

static void step() {
    for (int i = 0; i < scene.body_count; i++) {
        btRigidBody *body = bodies[size_t(i)];
        const float fall = body->getLinearVelocity().y() * unit / 60;
        const SceneVec v = scene_velocity(&scene, i, {0, fall, 0});
        body->setLinearVelocity(vec(v.x, v.y, v.z) * 60);
    }
    world->stepSimulation(1.0f / 60, 0);
}

static SceneVec position(int body) {
    const btVector3 p = bodies[size_t(body)]->getWorldTransform().getOrigin() * unit;
    return {p.x(), p.y(), p.z()};
}

int main(int argc, char **argv) {
    bench_open("bullet", "depth", argc, argv);
    unit = float(bench_option("unit", 32));
    build_world();
    bench_steps(step, position, nullptr);
}
