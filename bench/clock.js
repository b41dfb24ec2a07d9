/** Milliseconds on the system's monotonic clock, which every process shares. */
export const now = () => Number(process.hrtime.bigint()) / 1e6;
