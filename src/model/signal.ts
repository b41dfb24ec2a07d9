/** A promise together with the means to resolve it. */
export interface Signal {
  promise: Promise<void>;
  resolve(): void;
}

export function signal(): Signal {
  let resolve = (): void => {};
  const promise = new Promise<void>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

/** A new one each time, as whatever waits on a shared one could never be collected. */
export function never(): Promise<void> {
  return signal().promise;
}
