// A simulation in C whose controller is learnt by a Lua script: `cartpole controller.lua`.
// Many carts each try to keep a pole upright. The script works on the simulation's own arrays.
#include <lauxlib.h>
#include <lualib.h>
#include <math.h>
#include <stdlib.h>
#include <wick.h>

enum { CARTS = 64, STEPS = 200, EPISODES = 40 };

typedef struct {
  float position, speed, angle, spin;
} Cart;

static struct {
  Cart carts[CARTS];
  float pushes[CARTS]; // from -1 to 1
  bool is_upright[CARTS];
} world;

static float jitter(void) { return 0.1F * ((float)rand() / (float)RAND_MAX - 0.5F); }

static void reset_world(void) {
  for (int i = 0; i < CARTS; i++) {
    world.carts[i] = (Cart){jitter(), jitter(), jitter(), jitter()};
    world.is_upright[i] = true;
  }
}

// The equations of Barto, Sutton and Anderson (1983) without friction, in SI units.
static void move(Cart *cart, float force) {
  const float gravity = 9.8F, pole_mass = 0.1F, mass = 1.1F, half_length = 0.5F, dt = 0.02F;
  float sine = sinf(cart->angle), cosine = cosf(cart->angle);
  float drive = (force + pole_mass * half_length * cart->spin * cart->spin * sine) / mass;
  float inertia = half_length * (4.0F / 3 - pole_mass * cosine * cosine / mass);
  float turn = (gravity * sine - cosine * drive) / inertia;
  cart->position += dt * cart->speed;
  cart->speed += dt * (drive - pole_mass * half_length * turn * cosine / mass);
  cart->angle += dt * cart->spin;
  cart->spin += dt * turn;
}

// Gives the count of the poles that are still up.
static int step_world(void) {
  int upright = 0;
  for (int i = 0; i < CARTS; i++) {
    if (!world.is_upright[i]) continue;
    Cart *cart = &world.carts[i];
    move(cart, 10 * world.pushes[i]);
    world.is_upright[i] = fabsf(cart->angle) < 0.21F && fabsf(cart->position) < 2.4F;
    upright += world.is_upright[i];
  }
  return upright;
}

// Adds a tensor on the simulation's memory to the table on top of the stack.
static void share(lua_State *L, const char *name, void *data, wick_dtype dtype, int64_t columns) {
  wick_array array = {
      .data = data, .dtype = dtype, .ndim = 2, .shape = (int64_t[]){CARTS, columns}};
  wick_tensor *tensor = wick_wrap(wick_lua_engine(L), &array, NULL, NULL);
  wick_lua_push(L, tensor);
  wick_release(tensor);
  lua_setfield(L, -2, name);
}

static void call_controller(lua_State *L, const char *name) {
  lua_getfield(L, -1, name);
  lua_call(L, 0, 0);
}

// Takes the script's path. Any error, the script's or wick's, ends it.
static int simulate(lua_State *L) {
  luaL_openlibs(L);
  luaL_requiref(L, "wick", luaopen_wick, false);
  if (luaL_loadfile(L, lua_tostring(L, 1)) != LUA_OK) return lua_error(L);
  lua_newtable(L);
  share(L, "carts", world.carts, WICK_FLOAT32, sizeof(Cart) / sizeof(float));
  share(L, "pushes", world.pushes, WICK_FLOAT32, 1);
  share(L, "is_upright", world.is_upright, WICK_BOOL, 1);
  lua_call(L, 1, 1);

  for (int episode = 1; episode <= EPISODES; episode++) {
    reset_world();
    int total = 0;
    for (int step = 0, upright = CARTS; step < STEPS && upright > 0; step++) {
      call_controller(L, "act");
      upright = step_world();
      total += upright;
    }
    call_controller(L, "learn");
    printf("episode %2d: upright for %5.1f of %d steps\n", episode, (double)total / CARTS, STEPS);
  }
  return 0;
}

int main(int argc, char **argv) {
  lua_State *L = luaL_newstate();
  if (!L) return EXIT_FAILURE;
  lua_pushcfunction(L, simulate);
  lua_pushstring(L, argc > 1 ? argv[1] : "controller.lua");
  bool ok = lua_pcall(L, 1, 0, 0) == LUA_OK;
  if (!ok) fprintf(stderr, "%s\n", luaL_tolstring(L, -1, NULL));
  lua_close(L);
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
