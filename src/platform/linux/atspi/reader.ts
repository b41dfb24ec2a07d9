import type { TreeOptions } from "../../../model/backend.js";
import type { Deadline } from "../../../model/deadline.js";
import type { Element, ElementDetail, Tree } from "../../../model/elements.js";
import { DriverError } from "../../../model/errors.js";
import { LIMITS, TIMES } from "../../../model/limits.js";
import { Depth } from "../native.js";
import type { X11Window } from "../x11/windows.js";
import { rethrowRead, sameObject } from "./app.js";
import { type Binding, matchPopups } from "./binding.js";
import { type Handle, handleOf, lineage, toDetail, toElement } from "./elements.js";
import { type AtspiNode, hasState } from "./flat-tree.js";
import { Frames } from "./frames.js";
import { place } from "./placement.js";

/** Reads one window's elements, for the length of one call. */
export class Reader {
  readonly frames: Frames;

  constructor(
    private readonly binding: Binding,
    private readonly window: X11Window,
    private readonly deadline: Deadline,
  ) {
    this.frames = new Frames(binding, window, deadline);
  }

  async tree(options: TreeOptions): Promise<Tree> {
    const { app, frame } = this.binding;
    await this.#wake(options.budgetMs);
    const menusClosed = app.toolkit.menusAreWindows && this.window.popups.length === 0;
    const outsideTheTree = this.window.popups.length > 0 && !app.toolkit.windowCoordinates;
    const popups = outsideTheTree ? matchPopups(this.window, await app.topLevels(this.deadline, app.events.shown)) : [];
    const { nodes, scrolledAway, cut } = await app.walk(
      [frame, ...popups.map(({ object }) => object)],
      { ...options, menusClosed },
      this.deadline,
    );
    if (!nodes[0] || !sameObject(nodes[0].object, frame)) {
      throw new DriverError("accessibility_unavailable", "The app no longer has a tree for this window.");
    }
    return { elements: this.#toElements(nodes), scrolledAway, cut };
  }

  #toElements(nodes: AtspiNode[]): Element[] {
    const { toolkit } = this.binding.app;
    const placed = this.frames.ofTree(nodes);
    const elements: Element[] = [];
    const elementOfNode: (number | undefined)[] = [];
    for (const [at, node] of nodes.entries()) {
      const index = node.parent < 0 ? -1 : elementOfNode[node.parent];
      const parent = elements[index ?? -1];
      const { frame, popover } = placed[at] ?? {};
      const isDropDown = toolkit.itemsOverclaim && parent?.roleClass === "popup" && node.role.roleClass === "list";
      const kept = index !== undefined && (!isDropDown || this.frames.popupAround(frame));
      elementOfNode.push(kept ? elements.length : undefined);
      if (!kept) continue;
      const element = toElement({ ...node, parent: index }, parent && handleOf(parent), frame, toolkit);
      handleOf(element).popover = popover;
      element.enabled &&= toolkit.marksShowing || parent?.enabled !== false;
      // The inner surface of a focused field may claim the focus too.
      element.focused &&= !(parent?.focused && element.roleClass === "group");
      elements.push(element);
    }
    return elements;
  }

  /** Where the toolkit needs it, asks for the tree to be built, and waits until a page has some content. */
  async #wake(budgetMs: number): Promise<void> {
    const { app, frame } = this.binding;
    if (!app.toolkit.needsWaking || this.binding.woken) return;
    const giveUpAt = performance.now() + budgetMs;
    await this.deadline.race(app.bus.subscribe(app.name));
    await app.call(frame, "Accessible.GetAttributes", this.deadline).catch(rethrowRead);
    do {
      const announced = app.events.next();
      const { nodes } = await app.walk([frame], { depth: Depth.states }, this.deadline);
      if (nodes.some(({ parent }) => nodes[parent]?.role.roleClass === "document")) break;
      await this.deadline.waitFor(announced, app.toolkit.paintMs);
    } while (performance.now() < giveUpAt);
    this.binding.woken = true;
  }

  async read(handle: Handle): Promise<ElementDetail | undefined> {
    const { app } = this.binding;
    const options = { depth: Depth.detail, maxText: LIMITS.readBackCharacters };
    const [[node], placement, holders] = await Promise.all([
      app.describe([handle.object], options, this.deadline),
      this.frames.placementOf(handle),
      // Where a state is a widget's own and not inherited, those of all that hold it count too.
      Promise.all(
        (app.toolkit.marksShowing ? [] : lineage(handle)).map(({ object }) => app.statesOf(object, this.deadline)),
      ),
    ]);
    if (!node || !holders.every((holder) => hasState(holder, "visible")) || !(await this.#isInTree(node, handle)))
      return undefined;
    const element = toElement(node, handle.parent, placement && place(node.extents, placement), app.toolkit);
    element.enabled &&= holders.every((holder) => hasState(holder, "sensitive"));
    handleOf(element).popover = handle.popover;
    return toDetail(node, element, app.toolkit);
  }

  /** An object outlives its place in the window: it still answers, and acts, once it is taken out or its page is closed. */
  async #isInTree(node: AtspiNode, handle: Handle): Promise<boolean> {
    const { app } = this.binding;
    if (!app.toolkit.marksShowing) return true;
    const holders = lineage(handle);
    if (!hasState(node, "showing")) {
      const root = holders.slice(-1).map(({ object }) => object);
      const { nodes } = await app.walk(root, { depth: Depth.states, reachScrolledAway: true }, this.deadline);
      return nodes.some(({ object }) => sameObject(object, handle.object));
    }
    // A page in a background tab still says that it shows, but the view that held it now holds another.
    const page = holders.findLast(({ isDocument }) => isDocument);
    if (!page?.parent) return true;
    const children = await app.childrenOf(page.parent.object, this.deadline).catch(() => []);
    this.deadline.check();
    return children.some(({ path }) => path === page.object.path);
  }

  async focused(): Promise<ElementDetail | undefined> {
    const { app, frame, lastFocused } = this.binding;
    await this.#wake(TIMES.firstReadMs);
    const unmoved = lastFocused && (await this.read(lastFocused));
    if (unmoved?.focused && unmoved.editable) return unmoved;

    const search = async (): Promise<Element | undefined> => {
      const { nodes } = await app.walk([frame], { depth: Depth.states }, this.deadline);
      // A focused container may have a focused child, which comes after it.
      return this.#toElements(nodes).findLast(({ focused }) => focused);
    };
    const announced = app.events.next();
    // A window that has only just got the focus may say where it is with its next frame.
    const element = (await search()) ?? (await this.deadline.waitFor(announced, 2 * app.toolkit.paintMs).then(search));
    this.binding.lastFocused = element && handleOf(element);
    return element && this.read(handleOf(element));
  }
}
