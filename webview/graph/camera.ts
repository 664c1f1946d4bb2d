import { signal } from '@preact/signals';
import { trackDrag } from '../board/pointer';
import type { Point } from '../ui/menu';
import { NODE, type Layout } from './layout';

const SCALE = { least: 0.05, legible: 0.6, most: 2 };
const MARGIN_PX = 28;

/** Pan and zoom over a layout, within one element. */
export class Camera {
  readonly view = signal({ x: 0, y: 0, scale: 1 });
  frame: HTMLElement | null = null;

  private get size(): Point {
    return { x: this.frame?.clientWidth ?? 0, y: this.frame?.clientHeight ?? 0 };
  }

  pan(dx: number, dy: number): void {
    const { x, y, scale } = this.view.value;
    this.view.value = { x: x + dx, y: y + dy, scale };
  }

  zoom(factor: number, about: Point = { x: this.size.x / 2, y: this.size.y / 2 }): void {
    const { x, y, scale: old } = this.view.value;
    const scale = Math.max(SCALE.least, Math.min(SCALE.most, old * factor));
    const kept = (at: number, origin: number): number => at - ((at - origin) * scale) / old;
    this.view.value = { x: kept(about.x, x), y: kept(about.y, y), scale };
  }

  /** Shows everything. Given a node to keep in view, it stops at a size that can still be read. */
  fit({ width, height }: Layout, keep?: Point): void {
    const { x: across, y: down } = this.size;
    const whole = Math.min(1, (across - 2 * MARGIN_PX) / width, (down - 2 * MARGIN_PX) / height);
    const scale = Math.max(whole, keep ? SCALE.legible : SCALE.least);
    const offset = (room: number, length: number, wanted: number): number => {
      const spare = room - length * scale;
      if (spare >= 2 * MARGIN_PX - 1) return spare / 2;
      return Math.max(spare - MARGIN_PX, Math.min(MARGIN_PX, room / 2 - wanted * scale));
    };
    this.view.value = {
      x: offset(across, width, (keep?.x ?? 0) + NODE.width / 2),
      y: offset(down, height, (keep?.y ?? 0) + NODE.height / 2),
      scale,
    };
  }

  reveal(place: Point): void {
    const { x, y, scale } = this.view.value;
    const shift = (start: number, length: number, room: number): number =>
      Math.max(0, MARGIN_PX - start) + Math.min(0, room - MARGIN_PX - start - length * scale);
    this.pan(
      shift(x + place.x * scale, NODE.width, this.size.x),
      shift(y + place.y * scale, NODE.height, this.size.y),
    );
  }

  readonly onPointerDown = (press: PointerEvent): void => {
    const start = this.view.value;
    const move = (x: number, y: number): void => {
      const now = this.view.value;
      const [dx, dy] = [start.x + x - press.clientX - now.x, start.y + y - press.clientY - now.y];
      if (dx !== 0 || dy !== 0) this.pan(dx, dy);
    };
    trackDrag(press, { move, end: () => undefined }, false);
  };

  /** A pinch arrives as a wheel with Control held. */
  readonly onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    const { deltaX, deltaY, clientX, clientY } = event;
    if (!event.ctrlKey && !event.metaKey) return this.pan(-deltaX, -deltaY);
    const { left = 0, top = 0 } = this.frame?.getBoundingClientRect() ?? {};
    this.zoom(Math.exp(-Math.max(-30, Math.min(30, deltaY)) / 120), { x: clientX - left, y: clientY - top });
  };
}
