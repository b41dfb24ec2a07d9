// The part of the untyped `x11` package that is used here.
declare module "x11" {
  import type { EventEmitter } from "node:events";
  import type { Socket } from "node:net";

  /** Returning true marks an error as handled. */
  export type Callback<T> = (error: Error | null | undefined, reply: T) => unknown;

  export interface XEvent {
    name?: string;
    wid?: number;
    atom?: number;
    time?: number;
    data?: number[];
    overrideRedirect?: boolean;
    [field: string]: unknown;
  }

  export interface ResourceExtension {
    QueryClientIds(specs: { client: number; mask: number }[], callback: Callback<{ value: number[] }[]>): void;
  }

  export interface InputExtension {
    XIQueryDevice(device: 0, callback: Callback<{ use: number; name: string }[]>): void;
  }

  export interface Client extends EventEmitter {
    stream?: Socket;
    /** Set once the server has accepted the connection. */
    display?: Setup;
    atoms: Record<string, number>;
    atom_names: Record<number, string>;
    require(name: "res", callback: Callback<ResourceExtension>): void;
    require(name: "xinput", callback: Callback<InputExtension>): void;
    AllocID(): number;
    InternAtom(onlyIfExists: boolean, name: string, callback: Callback<number>): void;
    GetProperty(
      remove: 0,
      window: number,
      property: number,
      type: 0,
      offset: 0,
      words: number,
      callback: Callback<{ type: number; format: number; data: Buffer }>,
    ): void;
    GetGeometry(window: number, callback: Callback<{ width: number; height: number }>): void;
    GetWindowAttributes(
      window: number,
      callback: Callback<{ mapState: number; overrideRedirect: number; klass: number }>,
    ): void;
    TranslateCoordinates(
      from: number,
      to: number,
      x: number,
      y: number,
      callback: Callback<{ child: number; destX: number; destY: number }>,
    ): void;
    QueryTree(window: number, callback: Callback<{ parent: number; children: number[] }>): void;
    GetInputFocus(callback: Callback<{ focus: number; revertTo: number }>): void;
    QueryExtension(name: string, callback: Callback<{ present: number }>): void;
    SetInputFocus(window: number, revertTo: number): void;
    ConfigureWindow(window: number, values: { sibling?: number; stackMode: number }): void;
    ChangeWindowAttributes(window: number, values: { eventMask: number }): void;
    CreateWindow(id: number, parent: number, ...geometryAndKind: (number | object)[]): void;
    SendEvent(destination: number, propagate: 0, eventMask: number, event: XEvent): void;
  }

  export interface Setup {
    screen: { root: number }[];
    resource_mask: number;
  }

  export interface ClientOptions {
    display: string;
    auth: { name: string; data: string };
    shm: false;
    bufferRequests: boolean;
    disableBigRequests: boolean;
  }

  const x11: {
    createClient(options: ClientOptions, callback: Callback<Setup>): Client;
    parseDisplay(display: string): { host: string; displayNum: string; screenNum: string | number };
    eventMask: Record<
      "FocusChange" | "StructureNotify" | "SubstructureNotify" | "SubstructureRedirect" | "PropertyChange",
      number
    >;
  };
  export default x11;
}
