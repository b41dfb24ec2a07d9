import type { Deadline } from "../../../model/deadline.js";
import type { Element } from "../../../model/elements.js";
import { DriverError } from "../../../model/errors.js";
import { centre, contains, intersection, type ScreenPoint, type ScreenRect } from "../../../model/geometry.js";
import { LIMITS } from "../../../model/limits.js";
import type { BusObject, DbusValue } from "../native.js";
import type { X11Window } from "../x11/windows.js";
import { rethrowRead, sameObject, toObject } from "./app.js";
import type { Binding } from "./binding.js";
import { type Handle, handleOf, lineage } from "./elements.js";
import type { AtspiNode, Extents } from "./flat-tree.js";
import { anchor, type Placement, place, placementOf, popoverMisfit, unplace } from "./placement.js";
import { Trait } from "./roles.js";

/** Works out where one window's elements are on the screen, and which part of one a pointer would hit. */
export class Frames {
  constructor(
    private readonly binding: Binding,
    private readonly window: X11Window,
    private readonly deadline: Deadline,
  ) {}

  /** The open menu that a frame is in. */
  popupAround(frame: ScreenRect | undefined): ScreenRect | undefined {
    return frame && this.window.popups.findLast(({ bounds }) => intersection(bounds, frame))?.bounds;
  }

  /**
   * The frame of each node. GTK4 places a popover at the widget that it belongs to, so the node with the size of
   * each open popup is moved there, with all that it holds.
   */
  ofTree(nodes: AtspiNode[]): { frame: ScreenRect | undefined; popover?: number }[] {
    const { toolkit } = this.binding.app;
    const main = placementOf(this.window, nodes[0]?.extents ?? this.window.bounds, toolkit);
    const popovers = new Map<number, X11Window["popups"][number]>();
    for (const popup of toolkit.windowCoordinates ? this.window.popups : []) {
      const misfits = nodes.map(
        ({ extents }, at) => (at > 0 ? popoverMisfit(extents, popup.bounds, main.scale) : undefined) ?? Infinity,
      );
      const best = misfits.reduce((least, misfit) => Math.min(least, misfit), Infinity);
      if (best < Infinity) popovers.set(misfits.indexOf(best), popup);
    }
    const placements: Placement[] = [];
    return nodes.map(({ extents, parent }, at) => {
      const popup = popovers.get(at);
      const placement = popup
        ? anchor(extents, { rect: popup.bounds, scale: main.scale })
        : (placements[parent] ?? main);
      placements.push(placement);
      return { frame: place(extents, placement), popover: popup?.id };
    });
  }

  /** As things are now. Undefined for an element in a popover that has closed. */
  async placementOf(handle: Handle): Promise<Placement | undefined> {
    const holder = lineage(handle).find(({ popover }) => popover !== undefined);
    const [own, extents] = await Promise.all([
      this.#extents(this.binding.frame),
      holder && this.#extents(holder.object),
    ]);
    const main = placementOf(this.window, own ?? this.window.bounds, this.binding.app.toolkit);
    if (!holder) return main;
    const rect = this.window.popups.find(({ id }) => id === holder.popover)?.bounds;
    return rect && extents && anchor(extents, { rect, scale: main.scale });
  }

  async #extents(object: BusObject): Promise<Extents | undefined> {
    const { app } = this.binding;
    const asked = { signature: "u", args: [app.coordinates] };
    const [x = 0, y = 0, width = 0, height = 0] = await app.numbers(
      object,
      "Component.GetExtents",
      this.deadline,
      asked,
    );
    return width > 0 ? { x, y, width, height } : undefined;
  }

  /** The ancestors that can cut an element off, and whether it is in a menu, where those further out cannot. */
  #surroundings(element: Element): { clipping: Handle[]; inPopup: boolean } {
    const { app, frame } = this.binding;
    const ancestors = lineage(handleOf(element).parent);
    const inOwnWindow = !sameObject((ancestors.at(-1) ?? handleOf(element)).object, frame);
    const opensMenu = ({ traits, popover }: Handle): boolean =>
      app.toolkit.windowCoordinates ? popover !== undefined : (traits & (Trait.folds | Trait.tab)) === Trait.folds;
    const edge = this.popupAround(element.frame) ? ancestors.findIndex(opensMenu) : -1;
    const within = edge < 0 ? ancestors : ancestors.slice(0, edge);
    const clipping = within.filter(({ traits }) => app.toolkit.everyParentClips || traits & Trait.scrolls);
    return { clipping, inPopup: inOwnWindow || edge >= 0 };
  }

  /** The element's frame, less whatever its window and the scrolled areas around it cut off. */
  async locate(element: Element): Promise<ScreenRect> {
    const { clipping, inPopup } = this.#surroundings(element);
    const [placement, ...clips] = await Promise.all([
      this.placementOf(handleOf(element)),
      ...clipping.map(({ object }) => this.#extents(object)),
    ]);
    const holder = inPopup ? this.popupAround(element.frame) : this.window.bounds;
    const limits = clips.map((extents) => extents && placement && place(extents, placement));
    const visible = limits.reduce(
      (rect, limit) => (rect && limit ? intersection(rect, limit) : rect),
      holder && element.frame && intersection(element.frame, holder),
    );
    if (!visible || !placement) throw new DriverError("element_not_visible", "The element is scrolled out of view.");
    if (!inPopup && (await this.#isOverlaid(element, centre(visible), placement))) {
      throw new DriverError("target_occluded", "Something else in the same window lies over the element.");
    }
    return visible;
  }

  async #isOverlaid(element: Element, point: ScreenPoint, placement: Placement): Promise<boolean> {
    const { app, frame } = this.binding;
    if (this.window.popups.some(({ bounds }) => contains(bounds, point))) return true;
    if (!app.toolkit.hitTests) return false;
    const own = lineage(handleOf(element));
    const args = [...unplace(point, placement), app.coordinates];
    const ask = (): Promise<DbusValue[]> =>
      app.call(frame, "Component.GetAccessibleAtPoint", this.deadline, { signature: "iiu", args }).catch(rethrowRead);
    // Where the page is in another process, the first answer is a guess, and the question has it look.
    if (app.toolkit.remoteEffectMs > 0)
      await ask().then(() => this.deadline.waitUntil(performance.now() + app.toolkit.paintMs));
    const [reply] = await ask();
    // What was hit may be the element, something that holds it, or a part of it such as its label.
    let hit = toObject(reply);
    for (let steps = 0; hit && steps < LIMITS.depth; steps++) {
      const object = hit;
      const index = own.findIndex((handle) => sameObject(handle.object, object));
      if (index >= 0) return index > 0 && steps > 0;
      hit = toObject(await app.property(object, "Accessible.Parent", this.deadline).catch(rethrowRead));
    }
    return false;
  }
}
