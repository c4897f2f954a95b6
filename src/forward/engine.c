#include "forward/engine.h"

#include "base/integer.h"

efil_status efil_trace_by_steps(const efil_engine_calls *engine, void *state, uint64_t stride, size_t count,
                                efil_job *job, efil_measurement *samples) {
    const efil_int generations = efil_int_of_unsigned(stride);
    for (efil_measurement *sample = samples; sample < samples + count; sample++) {
        efil_int population;
        efil_box box;
        EFIL_TRY(engine->advance(state, &generations, job));
        EFIL_TRY(engine->measure(state, job, &population, &box));
        if (!efil_int_to_int64(&population, &sample->population) || !efil_box_to_rect(&box, &sample->box))
            return efil_fail(job, EFIL_BAD_INPUT, "the pattern has grown too large for a sample");
        EFIL_TRY(efil_check(job));
    }
    return EFIL_OK;
}

efil_status efil_engine_trace(const efil_engine_calls *engine, void *state, uint64_t stride, size_t count,
                              efil_job *job, efil_measurement *samples) {
    return engine->trace ? engine->trace(state, stride, count, job, samples)
                         : efil_trace_by_steps(engine, state, stride, count, job, samples);
}
