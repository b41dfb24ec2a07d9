/**
 * Coordinates carry their space in their type, because a point in the wrong space is still a valid point.
 * `screen` is the desktop's own units; `image` is the pixels of a screenshot as it was delivered.
 */
type Space = "screen" | "image";
declare const space: unique symbol;

export interface Point<S extends Space> {
  readonly [space]?: S;
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Rect<S extends Space> extends Point<S>, Size {}

export type ScreenPoint = Point<"screen">;
export type ScreenRect = Rect<"screen">;
export type ImagePoint = Point<"image">;
export type ImageRect = Rect<"image">;

export function contains<S extends Space>(rect: Rect<S>, { x, y }: Point<S>): boolean {
  return x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;
}

export function intersection<S extends Space>(a: Rect<S>, b: Rect<S>): Rect<S> | undefined {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

export function centre<S extends Space>(rect: Rect<S>): Point<S> {
  return { x: Math.floor(rect.x + rect.width / 2), y: Math.floor(rect.y + rect.height / 2) };
}

export function sameSize(a: Size, b: Size): boolean {
  return a.width === b.width && a.height === b.height;
}

/** The largest size of the same shape within both limits. It never enlarges. */
export function fitWithin({ width, height }: Size, edge: number, pixels: number): Size {
  const scale = Math.min(1, edge / Math.max(width, height), Math.sqrt(pixels / (width * height)));
  const scaled = (length: number): number => Math.max(1, Math.floor(length * scale + 1e-9));
  return { width: scaled(width), height: scaled(height) };
}

/** The screen pixel under the middle of an image's pixel, where the image shows `area`. */
export function toScreen(point: ImagePoint, image: Size, area: ScreenRect): ScreenPoint {
  return {
    x: area.x + Math.floor(((Math.floor(point.x) + 0.5) * area.width) / image.width),
    y: area.y + Math.floor(((Math.floor(point.y) + 0.5) * area.height) / image.height),
  };
}

export function toImage(rect: ScreenRect, image: Size, area: ScreenRect): ImageRect {
  const across = (length: number): number => Math.round((length * image.width) / area.width);
  const down = (length: number): number => Math.round((length * image.height) / area.height);
  return { x: across(rect.x - area.x), y: down(rect.y - area.y), width: across(rect.width), height: down(rect.height) };
}
