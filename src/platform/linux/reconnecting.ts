import type { Deadline } from "../../model/deadline.js";

interface Connection {
  readonly lost: boolean;
  close(): void;
}

/** A connection that is made on first use, and made again once it is lost. */
export class Reconnecting<T extends Connection> {
  #opening: Promise<T> | undefined;
  #open: T | undefined;
  #closed = false;

  constructor(private readonly connect: () => Promise<T>) {}

  /** The connection if there is one, without making it. */
  get current(): T | undefined {
    return this.#open?.lost ? undefined : this.#open;
  }

  async get(deadline: Deadline): Promise<T> {
    if (this.current) return this.current;
    this.#open?.close();
    this.#open = undefined;
    this.#opening ??= this.connect()
      .then((connection) => {
        if (this.#closed) connection.close();
        this.#open = connection;
        return connection;
      })
      .finally(() => {
        this.#opening = undefined;
      });
    return deadline.race(this.#opening);
  }

  close(): void {
    this.#closed = true;
    this.#open?.close();
  }
}
