// The shapes in overlay/hud/widgets.py. A widget's field that has its default value is left out.

type HudTone = Tone | "title" | "note";
type Widget =
  | { is: "text"; text: string; tone?: HudTone; small?: boolean; colour?: string }
  | { is: "countdown"; ends_ms: number; before?: string; after?: string; tone?: HudTone }
  | { is: "icon"; cell: string; size: number; mirrored?: boolean }
  | { is: "meter"; label: string; share: number; fill: string; width: number; text: string; small?: boolean };

type HudPanel = { widgets: Widget[]; optional?: boolean };
type HudRow = { left: Widget[]; right: Widget[]; lit?: boolean };

interface Hud {
  status: HudPanel;
  panels: HudPanel[];
  threats: HudPanel[];
  card: { title: HudRow; rows: HudRow[] } | null;
  signs: { at: Point; widgets: Widget[] }[];
  legend: Widget[];
  hints: Widget[][];
}

interface Cast {
  /** An overlay from before the HUD was sent has none. */
  hud?: object;
}

interface Field {
  hud_changes?: Record<string, unknown>;
}
