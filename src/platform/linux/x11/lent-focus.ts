import { type Display, focusEvent } from "./display.js";
import { listWindows } from "./windows.js";

/**
 * Toolkits send keys to a widget, and say which one that is, only in a window that they believe to be focused. So a
 * session's window is told that it is, by an event that the X server and the window manager take no notice of.
 * It keeps believing so between actions: losing the focus closes menus, lists of suggestions and edits in progress.
 */
export class LentFocus {
  readonly #sessionOfWindow = new Map<number, string>();

  constructor(private readonly display: Display) {}

  /** The event is sent every time, as the person may have really focused the window and left it since. */
  lend(session: string, window: number): void {
    this.#sessionOfWindow.set(window, session);
    this.#tell(window, "FocusIn");
  }

  /** An app has one idea of its focus, so a person who is working in the same app gets it back after each action. */
  async yieldToPerson(window: number): Promise<void> {
    const { focus } = await this.display.inputFocus();
    if (this.display.sameClient(focus, window)) await this.withdraw(window);
  }

  async withdraw(window: number): Promise<void> {
    const { display } = this;
    if (!this.#sessionOfWindow.delete(window)) return;
    const family = await listWindows(display, { windowId: window });
    const real = family.find(({ focused }) => focused)?.id;
    // Qt answers a change of focus in a window that is blocked by activating the dialog that blocks it.
    if (real === window || family.length === 0 || family.some(({ blocks }) => blocks === window)) return;
    this.#tell(window, "FocusOut");
    if (real !== undefined) this.#tell(real, "FocusIn");
    await display.inputFocus();
  }

  async release(session: string): Promise<void> {
    const lent = [...this.#sessionOfWindow].filter(([, holder]) => holder === session);
    await Promise.all(lent.map(([window]) => this.withdraw(window)));
  }

  #tell(window: number, name: "FocusIn" | "FocusOut"): void {
    this.display.post(window, focusEvent(name, window));
  }
}
