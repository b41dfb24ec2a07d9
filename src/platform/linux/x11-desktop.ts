import type { BackendOptions, SeatSetting } from "../../model/backend.js";
import { Dispatcher } from "./input/dispatcher.js";
import { Seats } from "./input/seats.js";
import { Camera } from "./x11/camera.js";
import { Display } from "./x11/display.js";
import { FocusGuard } from "./x11/focus-guard.js";

/** Everything that lasts as long as one connection to the X server does. */
export class X11Desktop {
  readonly seats: Seats;
  readonly dispatcher: Dispatcher;
  readonly guard: FocusGuard;
  #camera: Camera | undefined;

  private constructor(
    readonly display: Display,
    seat: SeatSetting,
  ) {
    this.seats = new Seats(display, seat);
    this.dispatcher = new Dispatcher(display, this.seats);
    this.guard = new FocusGuard(display);
  }

  static async open({ env, seat }: BackendOptions): Promise<X11Desktop> {
    return new X11Desktop(await Display.open(env), seat);
  }

  get lost(): boolean {
    return this.display.lost;
  }

  get camera(): Camera {
    this.#camera ??= new Camera(this.display);
    return this.#camera;
  }

  close(): void {
    this.guard.close();
    this.seats.close();
    this.#camera?.close();
    this.display.close();
  }
}
