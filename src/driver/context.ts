import type { Backend } from "../model/backend.js";
import type { Deadline } from "../model/deadline.js";
import type { Turns } from "../model/turns.js";
import type { Session } from "./session.js";

/** What one call works with. */
export interface Context {
  backend: Backend;
  session: Session;
  /** Shared by all sessions: one action at a time goes to each app. */
  turns: Turns;
  deadline: Deadline;
}
