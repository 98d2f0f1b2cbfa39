// Preloaded into a run of Nx that uses its cache. An Nx that one of its tasks starts makes a graph of its own, in which
// tests may be cached. Nx takes NX_SKIP_NX_CACHE away from its tasks, and leaves them this other name for it.
if (process.env.NX_TASK_TARGET_PROJECT) process.env.NX_DISABLE_NX_CACHE = 'true';
