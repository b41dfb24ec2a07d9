import type { TreeOptions } from "../../../model/backend.js";
import type { Deadline } from "../../../model/deadline.js";
import type { Element, ElementDetail, Tree } from "../../../model/elements.js";
import { DriverError } from "../../../model/errors.js";
import { centre, contains, intersection, type ScreenPoint, type ScreenRect } from "../../../model/geometry.js";
import { LIMITS, TIMES } from "../../../model/limits.js";
import { type BusObject, Depth } from "../native.js";
import type { X11Window } from "../x11/windows.js";
import { rethrowRead, toObject, type Walked } from "./app.js";
import { type Binding, matchPopups } from "./binding.js";
import { type Handle, handleOf, toDetail, toElement } from "./elements.js";
import type { AtspiNode, Extents } from "./flat-tree.js";
import { type Placement, place, placementOf, unplace } from "./placement.js";
import { Trait } from "./roles.js";

const sameObject = (a: BusObject, b: BusObject): boolean => a.path === b.path && a.bus === b.bus;

function lineage(handle: Handle | undefined): Handle[] {
  return handle ? [handle, ...lineage(handle.parent)] : [];
}

/** Reads one window's elements, with their frames in screen coordinates. */
export class Reader {
  constructor(
    private readonly binding: Binding,
    private readonly window: X11Window,
    private readonly deadline: Deadline,
  ) {}

  async tree(options: TreeOptions): Promise<Tree> {
    const { app, frame } = this.binding;
    const popups = this.window.popups.length > 0 ? matchPopups(this.window, await app.topLevels(this.deadline)) : [];
    const walk = (): Promise<Walked> =>
      app.walk([frame, ...popups.map(({ object }) => object)], options, this.deadline);
    if (app.toolkit.needsWaking && !this.binding.woken) await this.#wake(options.budgetMs);
    const { nodes, scrolledAway, cut } = await walk();
    if (!nodes[0] || !sameObject(nodes[0].object, frame)) {
      throw new DriverError("accessibility_unavailable", "The app no longer has a tree for this window.");
    }
    return { elements: this.#toElements(nodes), scrolledAway, cut };
  }

  #toElements(nodes: AtspiNode[]): Element[] {
    const { toolkit } = this.binding.app;
    const placement = this.#placement(nodes[0]?.extents);
    const elements: Element[] = [];
    const indexOfNode: (number | undefined)[] = [];
    for (const node of nodes) {
      const index = node.parent < 0 ? -1 : indexOfNode[node.parent];
      const parent = elements[index ?? -1];
      const frame = place(node.extents, placement);
      const closed =
        toolkit.itemsOverclaim &&
        parent?.roleClass === "popup" &&
        node.role.roleClass === "list" &&
        !this.#popupAt(frame);
      const kept = index !== undefined && !closed;
      indexOfNode.push(kept ? elements.length : undefined);
      if (kept) elements.push(toElement({ ...node, parent: index }, parent && handleOf(parent), frame, toolkit));
    }
    return elements;
  }

  #popupAt(rect: ScreenRect | undefined): ScreenRect | undefined {
    return rect && this.window.popups.findLast(({ bounds }) => contains(bounds, centre(rect)))?.bounds;
  }

  #placement(own: Extents | undefined): Placement {
    return placementOf(this.window, own ?? this.window.bounds, this.binding.app.toolkit);
  }

  /** Asks for the tree to be built, and waits until a page has some content. */
  async #wake(budgetMs: number): Promise<void> {
    const { app, frame } = this.binding;
    const giveUpAt = performance.now() + budgetMs;
    await this.deadline.race(app.bus.subscribe(app.name));
    await app.call(frame, "Accessible.GetAttributes", this.deadline).catch(rethrowRead);
    do {
      const announced = app.nextChange();
      const { nodes } = await app.walk([frame], { depth: Depth.states }, this.deadline);
      if (nodes.some(({ parent }) => nodes[parent]?.role.roleClass === "document")) break;
      await this.deadline.waitFor(announced, app.toolkit.paintMs);
    } while (performance.now() < giveUpAt);
    this.binding.woken = true;
  }

  async #extents(object: BusObject): Promise<Extents | undefined> {
    const { app } = this.binding;
    const [reply] = await app
      .call(object, "Component.GetExtents", this.deadline, { signature: "u", args: [app.coordinates] })
      .catch((error) => (error instanceof DriverError ? Promise.reject(error) : []));
    const [x = 0, y = 0, width = 0, height = 0] = Array.isArray(reply) ? reply.map(Number) : [];
    return width > 0 ? { x, y, width, height } : undefined;
  }

  async read({ object, parent }: Handle): Promise<ElementDetail | undefined> {
    const { app, frame } = this.binding;
    const options = { depth: Depth.detail, maxText: LIMITS.readBackCharacters };
    const [[node], own] = await Promise.all([app.describe([object], options, this.deadline), this.#extents(frame)]);
    return (
      node &&
      toDetail(node, toElement(node, parent, place(node.extents, this.#placement(own)), app.toolkit), app.toolkit)
    );
  }

  async focused(): Promise<ElementDetail | undefined> {
    const { app, frame, lastFocused } = this.binding;
    if (app.toolkit.needsWaking && !this.binding.woken) await this.#wake(TIMES.firstReadMs);
    const unmoved = lastFocused && (await this.read(lastFocused));
    if (unmoved?.focused && unmoved.editable) return unmoved;

    const search = async (): Promise<Element | undefined> => {
      const { nodes } = await app.walk([frame], { depth: Depth.states }, this.deadline);
      // A focused container may have a focused child, which comes after it.
      return this.#toElements(nodes).findLast(({ focused }) => focused);
    };
    const announced = app.nextChange();
    // A window that has only just got the focus may say where it is with its next frame.
    const element = (await search()) ?? (await this.deadline.waitFor(announced, 2 * app.toolkit.paintMs).then(search));
    this.binding.lastFocused = element && handleOf(element);
    return element && this.read(handleOf(element));
  }

  /** The element's frame, less whatever its window and the scrolled areas around it cut off. */
  async locate(element: Element): Promise<ScreenRect> {
    const { app, frame } = this.binding;
    const ancestors = lineage(handleOf(element).parent);
    const folded = ancestors.findIndex(({ traits }) => traits & Trait.folds && this.window.popups.length > 0);
    const clipping = ancestors
      .slice(0, folded < 0 ? undefined : folded)
      .filter(({ traits }) => app.toolkit.everyParentClips || traits & Trait.scrolls);
    const [own, ...clips] = await Promise.all(
      [frame, ...clipping.map(({ object }) => object)].map((object) => this.#extents(object)),
    );
    const placement = this.#placement(own);
    const inPopup = folded >= 0 || !sameObject((ancestors.at(-1) ?? handleOf(element)).object, frame);
    const limits = [
      ...clips.map((extents) => extents && place(extents, placement)),
      inPopup ? undefined : this.window.bounds,
    ];
    const visible = limits.reduce((rect, limit) => (rect && limit ? intersection(rect, limit) : rect), element.frame);
    if (!visible) throw new DriverError("element_not_visible", "The element is scrolled out of view.");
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
    const [reply] = await app
      .call(frame, "Component.GetAccessibleAtPoint", this.deadline, { signature: "iiu", args })
      .catch(rethrowRead);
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
