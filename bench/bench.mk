# The benchmark: one program for each engine, and a script that runs them in turn.

.PHONY: bench bench-programs

# As in `make bench SCENES="crowd10k pile" ROUNDS=1`. `python3 bench/run.py --help` lists the scenes
# and what else BENCH_FLAGS can hold.
SCENES      ?=
ROUNDS      ?= 3
BENCH_FLAGS ?=

BENCH         := $(BUILD)/bench
BENCH_COMMON  := $(call objects_of,bench/harness.c bench/scenes.c bench/survey.c)
BENCH_ENGINES := shove level_load chipmunk box2d bullet \
                 $(if $(shell grep -sm1 -o avx2 /proc/cpuinfo),limit)
BENCH_LIMIT   := -mavx2 -mfma -mpopcnt -ffp-contract=fast

bench: bench-programs ## time Shove beside Chipmunk, Box2D and Bullet; takes SCENES and ROUNDS
	@python3 -B bench/run.py --programs $(BENCH) --rounds $(ROUNDS) $(BENCH_FLAGS) $(SCENES)

bench-programs: $(BENCH_ENGINES:%=$(BENCH)/%)

$(BENCH)/shove: $(call objects_of,$(wildcard bench/shove/*.c)) $(BENCH_COMMON) $(CORE_LIB)
	$(call say,LINK) $(LINK) $^ -lm -o $@

$(BENCH)/level_load: $(OBJ)/bench/level_load.o $(LEVEL_LIB) $(CORE_LIB)
	$(call say,LINK) $(LINK) $^ $(LEVEL_LIBS) -lm -o $@

$(BENCH)/limit: $(call objects_of,$(wildcard bench/limit/*.c)) $(BENCH_COMMON)
	$(call say,LINK) $(LINK) $^ -lm -o $@

$(BENCH)/chipmunk: $(OBJ)/bench/peers/chipmunk.o $(BENCH_COMMON)
	$(call say,LINK) $(LINK) $^ -lchipmunk -lm -o $@

$(BENCH)/box2d: PEER_FLAGS = -lbox2d
$(BENCH)/bullet: PEER_FLAGS = $(call flags_of,bullet) $(call libs_of,bullet)
$(BENCH)/box2d $(BENCH)/bullet: $(BENCH)/%: bench/peers/%.cpp $(BENCH_COMMON)
	$(call say,CXX) $(CXX) -std=c++17 -fno-math-errno $(WARNINGS) -DNDEBUG $(CFLAGS) $(INSTRUMENT) \
	    $(LDFLAGS) $^ $(PEER_FLAGS) -o $@

$(OBJ)/bench/level_load.o: SOURCE_FLAGS = $(LEVEL_FLAGS)
$(OBJ)/bench/limit/%.o: SOURCE_FLAGS = $(BENCH_LIMIT)
tidy/bench/limit/%: LINT_FLAGS += $(BENCH_LIMIT)
