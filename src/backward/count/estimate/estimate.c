#include "backward/count/estimate/estimate.h"

#include "backward/count/exact.h"
#include "backward/count/workers.h"

#include <math.h>

/* More trials make the interval surer; more particles make each trial less skewed. */
enum {
    FEWEST_TRIALS = 8,
    MOST_TRIALS = 1 << 14,
    FIRST_PARTICLES = 250,
    MOST_PARTICLES = 10000000,
    USUAL_PARTICLES = 1000,
    PARTICLE_GROWTH = 4
};

/* With no time limit: the forecast up to which the count is exact, the high/low that is good enough, and the
 * most particles times rows in a trial. */
static const double CHEAP_SECONDS = 4, TIGHT_ENOUGH = 1.5, MOST_WORK = 5e5;
/* With one, the share of it that the trials leave for tidying up. */
static const double SPARE_TIME = 0.02;
/* The trials for each thread that allow for a wrong guess at their time. The second probe has at least so
 * many times the particles of the first, and however noisy the clock, they are taken to be one part in so
 * many of its time. */
static const double SPARE_ROUNDS = 2, LEAST_PROBE_GROWTH = 6, MOST_EXTRAPOLATION = 3;
/* If the mean rests on fewer trials than this, in effect, the next could well change it beyond any interval.
 */
static const double FEWEST_THAT_COUNT = 5;

/* How an interval is widened: in proportion, and more so upwards. More would hold the count more often, and
 * say less. */
static const double WIDENING = 1.25, UPWARD_WIDENING = 0.75, ROUNDING = 1e-4;

typedef struct batch {
    const efil_trials *trials;
    uint64_t seed;
    size_t particles, count;
    double *bits; /* by trial; NAN until it is finished */
    efil_job *job;
} batch;

/* For 95%, and a little over it from FEWEST_TRIALS on. */
static double student_quantile(double degrees) { return 1.96 + 3 / degrees; }

/* Student's interval, on the logarithm, and widened: trials are skewed, with rare high values that a sample
 * often lacks, so both its mean and its spread tend to be low. The widening was checked on boards with known
 * counts. */
static void set_interval(efil_estimate *estimate, double spread) {
    double count = (double)estimate->trials, student = student_quantile(count - 1);
    double reach = student * spread / sqrt(count) + ROUNDING;
    estimate->low = estimate->value - reach * WIDENING / M_LN10;
    estimate->high = estimate->value + reach * (WIDENING + UPWARD_WIDENING * spread) / M_LN10;
}

static void summarise(const batch *running, efil_estimate *estimate) {
    double most = -INFINITY, sum = 0, squares = 0;
    *estimate = (efil_estimate){.value = -INFINITY};
    for (size_t i = 0; i < running->count; i++) {
        if (!isnan(running->bits[i])) estimate->trials++;
        most = fmax(most, running->bits[i]);
    }
    if (isinf(most)) return;
    for (size_t i = 0; i < running->count; i++) {
        double value = isnan(running->bits[i]) ? 0 : exp2(running->bits[i] - most);
        sum += value;
        squares += value * value;
    }
    double count = (double)estimate->trials, effective = sum * sum / squares;
    estimate->value = log10(sum / count) + most * log10(2);
    estimate->has_interval = count >= FEWEST_TRIALS && effective >= FEWEST_THAT_COUNT;
    if (estimate->has_interval)
        set_interval(estimate, sqrt(fmax(0, count / effective - 1) * count / (count - 1)));
}

static void run_trial(void *context, size_t index, int worker) {
    const batch *running = context;
    efil_random random =
        efil_random_stream(running->seed, (uint64_t)running->particles * MOST_TRIALS + index);
    efil_job alone;
    efil_error error;
    efil_job_branch(&alone, running->job, 1, 0, 0, &error);
    double bits;
    if (efil_trial_run(running->trials, running->particles, &random, &alone, &bits) == EFIL_OK)
        running->bits[index] = bits;
    efil_job_adopt(&alone);
    efil_report(running->job, "estimating", (double)index / (double)running->count);
    (void)worker;
}

efil_status efil_run_trials(const efil_trials *trials, uint64_t seed, size_t particles, size_t count,
                            efil_job *job, efil_estimate *estimate) {
    *estimate = (efil_estimate){.value = -INFINITY};
    batch running = {trials, seed, particles, count, efil_alloc(job, count, sizeof *running.bits), job};
    if (!running.bits) return efil_failure(job);
    for (size_t i = 0; i < count; i++) running.bits[i] = NAN;
    size_t bytes = (size_t)fmin(efil_trial_bytes(trials, particles), (double)(SIZE_MAX / 2));
    efil_status status = efil_parallel_for(job, efil_workers_within(job, bytes), count, run_trial, &running);
    summarise(&running, estimate);
    efil_release(job, running.bits);
    return status;
}

static efil_status with_usual_effort(const efil_trials *trials, uint64_t seed, efil_job *job,
                                     efil_estimate *estimate) {
    double rows = efil_trial_rows(trials);
    for (size_t particles = USUAL_PARTICLES;; particles *= PARTICLE_GROWTH) {
        EFIL_TRY(efil_run_trials(trials, seed, particles, EFIL_USUAL_TRIALS, job, estimate));
        bool tight = estimate->has_interval && estimate->high - estimate->low <= log10(TIGHT_ENOUGH);
        if (tight || PARTICLE_GROWTH * (double)particles * rows > MOST_WORK) return EFIL_OK;
    }
}

/* Running out of time ends the round, and is no failure. */
static efil_status run_until(const efil_trials *trials, uint64_t seed, size_t particles, size_t count,
                             double deadline, efil_job *job, efil_estimate *estimate) {
    efil_job round;
    efil_error error;
    efil_job_branch(&round, job, 0, fmax(1e-9, deadline - efil_now()), 0, &error);
    efil_status status = efil_run_trials(trials, seed, particles, count, &round, estimate);
    return status == EFIL_OUT_OF_TIME ? EFIL_OK : efil_job_adopt(&round);
}

/* Times one trial on each thread. */
static efil_status probe(const efil_trials *trials, uint64_t seed, size_t particles, double deadline,
                         efil_job *job, efil_estimate *estimate, double *seconds) {
    double start = efil_now();
    efil_estimate found;
    EFIL_TRY(run_until(trials, seed, particles, (size_t)efil_job_threads(job), deadline, job, &found));
    if (found.trials && (!estimate->trials || !isinf(found.value))) *estimate = found;
    *seconds = efil_now() - start;
    return EFIL_OK;
}

static size_t within_memory(const efil_trials *trials, double wanted, efil_job *job) {
    size_t particles = (size_t)fmin(MOST_PARTICLES, fmax(FIRST_PARTICLES, wanted)) + 1;
    while (particles > FIRST_PARTICLES + 1 &&
           efil_job_threads(job) * efil_trial_bytes(trials, particles) > (double)efil_memory_left(job))
        particles -= particles / 8;
    return particles;
}

/* Wide beams are worth more than many trials, so they are sized for just enough trials to fill the time. That
 * takes two probes, since much of a torus's trial is the making of its guide, however few its particles. */
static efil_status with_all_the_time(const efil_trials *trials, uint64_t seed, efil_job *job,
                                     efil_estimate *estimate) {
    double deadline = efil_now() + efil_seconds_left(job) * (1 - SPARE_TIME), first, second;
    double rounds = (double)EFIL_USUAL_TRIALS / efil_job_threads(job) + SPARE_ROUNDS, wanted = 0;
    *estimate = (efil_estimate){.value = -INFINITY};
    EFIL_TRY(probe(trials, seed, FIRST_PARTICLES, deadline, job, estimate, &first));
    if (!estimate->trials) return efil_fail(job, EFIL_OUT_OF_TIME, "the time limit came first");
    double each = (deadline - efil_now()) / rounds;
    if (first < each) {
        size_t more =
            within_memory(trials, FIRST_PARTICLES * fmax(LEAST_PROBE_GROWTH, each / first / 2), job);
        EFIL_TRY(probe(trials, seed, more, deadline, job, estimate, &second));
        double slope = fmax((second - first) / (double)(more - FIRST_PARTICLES),
                            second / (double)more / MOST_EXTRAPOLATION);
        wanted = (double)more + ((deadline - efil_now()) / rounds - second) / slope;
    }
    efil_estimate better;
    EFIL_TRY(
        run_until(trials, seed, within_memory(trials, wanted, job), MOST_TRIALS, deadline, job, &better));
    if (better.trials >= estimate->trials && (!isinf(better.value) || isinf(estimate->value)))
        *estimate = better;
    return EFIL_OK;
}

static efil_status sample(const efil_trials *trials, uint64_t seed, efil_job *job, efil_estimate *estimate) {
    EFIL_TRY(isinf(efil_seconds_left(job)) ? with_usual_effort(trials, seed, job, estimate)
                                           : with_all_the_time(trials, seed, job, estimate));
    if (!isinf(estimate->value)) return EFIL_OK;
    return efil_fail(job, EFIL_OUT_OF_REACH,
                     "no random trial found %s, so there is no estimate; there may be none",
                     trials->schedule ? "an ancestor" : "a parent");
}

/* By the layout, or else by the elimination, which is then freed. */
static efil_status count_exactly(const efil_layout *layout, efil_elimination *elimination, efil_job *job,
                                 efil_estimate *estimate) {
    efil_natural count = {0};
    efil_bytes text = {0};
    efil_status status =
        layout ? efil_count_laid_out(layout, job, &count) : efil_count_eliminating(elimination, job, &count);
    if (status == EFIL_OK) status = efil_natural_format(&count, &text, job);
    efil_natural_free(&count, job);
    if (status == EFIL_OK)
        estimate->exact = text.data;
    else
        efil_bytes_free(&text, job);
    return status;
}

static double cheap_seconds(const efil_job *job) {
    double left = efil_seconds_left(job);
    return isinf(left) ? CHEAP_SECONDS : left * efil_job_threads(job) / 2;
}

/* With half the time. Running out of that, or of memory, is no failure. */
static efil_status try_exactly(const efil_layout *layout, efil_elimination *elimination, efil_job *job,
                               efil_estimate *estimate) {
    efil_job attempt;
    efil_error error;
    efil_job_branch(&attempt, job, 0, efil_seconds_left(job) / 2, 0, &error);
    efil_status status = count_exactly(layout, elimination, &attempt, estimate);
    return status == EFIL_OK || status == EFIL_OUT_OF_TIME || status == EFIL_OUT_OF_MEMORY
               ? EFIL_OK
               : efil_job_adopt(&attempt);
}

static efil_status choose(efil_layout *layout, uint64_t seed, efil_job *job, efil_estimate *estimate) {
    /* Trials need rows as wide as a strip, and no pins. */
    if (layout->lattice.width < EFIL_GUIDE_SPAN || layout->lattice.pin_count) {
        EFIL_TRY(efil_exact_get_ready(layout, 1, job));
        return count_exactly(layout, NULL, job, estimate);
    }
    if (efil_exact_seconds(layout, efil_memory_left(job)) <= cheap_seconds(job))
        EFIL_TRY(try_exactly(layout, NULL, job, estimate));
    if (estimate->exact) return EFIL_OK;
    EFIL_TRY(efil_report(job, "estimating", -1));
    efil_trials trials;
    efil_status status = efil_trials_init(&trials, layout, job);
    if (status == EFIL_OK) status = sample(&trials, seed, job, estimate);
    efil_trials_free(&trials, job);
    return status;
}

efil_status efil_estimate_parents(const efil_problem *problem, uint64_t seed, efil_job *job,
                                  efil_estimate *estimate) {
    efil_layout layout;
    efil_status status = efil_layout_start(&layout, problem, job);
    if (status == EFIL_OK) status = choose(&layout, seed, job, estimate);
    efil_layout_free(&layout, job);
    return status;
}

static efil_status choose_for_ancestors(efil_elimination *elimination, const efil_count_question *question,
                                        uint64_t seed, efil_job *job, efil_estimate *estimate) {
    EFIL_TRY(efil_elimination_start(elimination, question, cheap_seconds(job), job));
    if (elimination->order.seconds <= cheap_seconds(job)) {
        EFIL_TRY(try_exactly(NULL, elimination, job, estimate));
        if (estimate->exact) return EFIL_OK;
        EFIL_TRY(efil_elimination_start(elimination, question, 0, job));
    }
    if (isinf(elimination->order.seconds))
        return efil_fail(job, EFIL_OUT_OF_REACH,
                         "this board is too wide to count so far back: a frontier holds at most %d cells",
                         EFIL_SLOTS);
    EFIL_TRY(efil_report(job, "estimating", -1));
    return sample(&(efil_trials){.schedule = &elimination->schedule}, seed, job, estimate);
}

efil_status efil_estimate_ancestors(const efil_count_question *question, uint64_t seed, efil_job *job,
                                    efil_estimate *estimate) {
    efil_elimination elimination = {0};
    efil_status status = choose_for_ancestors(&elimination, question, seed, job, estimate);
    efil_elimination_free(&elimination, job);
    return status;
}
